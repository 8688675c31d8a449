find_package(muparser 2.3 REQUIRED)

plumebench_harness_sources(expected.cpp inputs.cpp packing.cpp verdict.cpp
  LIGHT binding.cpp check_record.cpp check_run.cpp command.cpp examination.cpp job.cpp proposal.cpp role.cpp source.cpp
        stage_plan.cpp watchdog.cpp)
target_link_libraries(plumebench_harness PRIVATE muparser::muparser)
set_property(SOURCE check_run.cpp TARGET_DIRECTORY plumebench_harness PROPERTY COMPILE_DEFINITIONS
  PLUMEBENCH_WITH_CUDA=$<TARGET_EXISTS:plumebench_cuda> PLUMEBENCH_WITH_GLSL=$<TARGET_EXISTS:plumebench_glsl>)

if(TARGET plumebench_glsl)
  plumebench_harness_sources(LIGHT glsl_interface.cpp glsl_kernel.cpp)
  target_link_libraries(plumebench_harness PRIVATE OpenGL::OpenGL)
endif()

if(TARGET plumebench_cuda)
  find_package(CUDAToolkit REQUIRED)
  plumebench_harness_sources(LIGHT cuda_compiler.cpp cuda_kernel.cpp device_code.cpp)
  target_link_libraries(plumebench_harness PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_link_libraries(plumebench_harness_light PRIVATE CUDA::toolkit)  # makes its headers the system's
  set_property(SOURCE cuda_compiler.cpp TARGET_DIRECTORY plumebench_harness PROPERTY COMPILE_DEFINITIONS
    PLUMEBENCH_NVRTC="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}")
endif()
