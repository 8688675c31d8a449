# Turns on each GPU back end whose tools are found. -DPLUMEBENCH_CUDA=OFF and -DPLUMEBENCH_GLSL=OFF leave one out.
include(CheckLanguage)
include(CMakeDependentOption)

# Looking for nvcc takes seconds.
if(NOT DEFINED PLUMEBENCH_CUDA OR PLUMEBENCH_CUDA)
  check_language(CUDA)
endif()
cmake_dependent_option(PLUMEBENCH_CUDA "Build the CUDA back end" ON CMAKE_CUDA_COMPILER OFF)
if(PLUMEBENCH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # `native` is an error on a machine without a card, such as a cluster's login node.
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_card OUTPUT_QUIET ERROR_QUIET)
    if(no_card)
      set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
    else()
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
    endif()
  endif()
  enable_language(CUDA)
  # Conditional graph nodes came with 12.4.
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
    message(WARNING "Leaving CUDA out: it needs 12.4 or later, and nvcc is ${CMAKE_CUDA_COMPILER_VERSION}")
    set(PLUMEBENCH_CUDA OFF)
  endif()
endif()

find_package(OpenGL COMPONENTS OpenGL EGL)
cmake_dependent_option(PLUMEBENCH_GLSL "Build the GLSL back end" ON "OpenGL_OpenGL_FOUND;OpenGL_EGL_FOUND" OFF)

message(STATUS "Back ends: CUDA ${PLUMEBENCH_CUDA}, GLSL ${PLUMEBENCH_GLSL}")
