find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(plumebench_tests
  support/backends.cpp support/geometries.cpp support/quick_run.cpp support/running.cpp support/scenarios.cpp
  support/setups.cpp support/wrappers.cpp
  gate/planted_faults_test.cpp gate/schemes_test.cpp gate/solves_test.cpp gate/steps_test.cpp gate/walk_test.cpp
  support/host_transforms.cpp backends/spectral_test.cpp backends/whole_program_test.cpp
  hard_cases/flow_test.cpp hard_cases/obstacles_test.cpp hard_cases/platform_test.cpp hard_cases/projection_test.cpp
  reference/closed_forms_test.cpp reference/direct_solve_test.cpp reference/relaxation_test.cpp)
target_link_libraries(plumebench_tests PRIVATE
  plumebench_check plumebench_reference Eigen3::Eigen GTest::gtest_main GTest::gmock fmt::fmt OpenMP::OpenMP_CXX)
target_compile_definitions(plumebench_tests PRIVATE EIGEN_MPL2_ONLY EIGEN_DONT_PARALLELIZE)
# The tests spend their time in the libraries, and optimising their own code would only slow the build.
target_compile_options(plumebench_tests PRIVATE -O1)
target_precompile_headers(plumebench_tests PRIVATE <gmock/gmock.h> <fmt/format.h>)
if(TARGET plumebench_cuda)
  target_link_libraries(plumebench_tests PRIVATE plumebench_cuda)
  target_compile_definitions(plumebench_tests PRIVATE PLUMEBENCH_HAS_CUDA)
endif()
if(TARGET plumebench_glsl)
  target_link_libraries(plumebench_tests PRIVATE plumebench_glsl)
  target_compile_definitions(plumebench_tests PRIVATE PLUMEBENCH_HAS_GLSL)
  target_sources(plumebench_tests PRIVATE hard_cases/device_choice_test.cpp)
endif()

# One process for each group of back ends and not for each test, since a process compiles its shaders once.
function(plumebench_numerics_test name filter)
  add_test(NAME numerics_${name} COMMAND plumebench_tests --gtest_filter=${filter})
  # Spinning OpenMP threads would take the cores from a software renderer. A missing back end skips its whole group,
  # for which GoogleTest exits with 0. CTest lets the pattern overrule a failure, so it must match nothing less.
  set_tests_properties(numerics_${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive
                       SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests.\n(.  SKIPPED [^\n]*\n)+$" ${ARGN})
endfunction()

# scripts/test may ask for one thread, but the reference's loops must be tried on several.
plumebench_numerics_test(host -*/cuda_*:*/glsl_* ENVIRONMENT_MODIFICATION OMP_NUM_THREADS=unset:)
plumebench_numerics_test(cuda */cuda_*)
# These run few shaders many times, and so are quicker with llvmpipe's optimiser, which the quick run turns off.
set(long_runs HardProjection.*/glsl_*:HardObstacles.*/glsl_*:HardPlatform.*/glsl_*)
plumebench_numerics_test(glsl_long_runs ${long_runs} ENVIRONMENT_MODIFICATION GALLIVM_PERF=set:)
# The longest starts first.
plumebench_numerics_test(glsl_buffers */glsl_plain:*/glsl_tuned-${long_runs} COST 1000)
plumebench_numerics_test(glsl_textures */glsl_image:*/glsl_packed-${long_runs})

add_subdirectory(harness)
