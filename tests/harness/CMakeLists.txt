add_library(plumebench_workspace STATIC workspace.cpp ../support/wrappers.cpp)
target_link_libraries(plumebench_workspace PUBLIC
  plumebench_harness Eigen3::Eigen GTest::gtest_main GTest::gmock fmt::fmt OpenMP::OpenMP_CXX)
target_compile_options(plumebench_workspace PUBLIC -O0)
target_precompile_headers(plumebench_workspace PRIVATE <filesystem> <gmock/gmock.h> <fmt/format.h> <nlohmann/json.hpp>)

# The test `name`, from the program plumebench_<name>_tests, which has the harness and the Workspace fixture.
function(plumebench_harness_test name)
  add_executable(plumebench_${name}_tests ${ARGN})
  target_link_libraries(plumebench_${name}_tests PRIVATE plumebench_workspace)
  target_precompile_headers(plumebench_${name}_tests REUSE_FROM plumebench_workspace)
  # The tests find the program one folder above their own.
  set_target_properties(plumebench_${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(plumebench_${name}_tests plumebench)
  add_test(NAME ${name} COMMAND plumebench_${name}_tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

plumebench_harness_test(harness
  bench_test.cpp commands_test.cpp frame_queue_test.cpp npy_test.cpp obstacle_input_test.cpp obstacle_run_test.cpp
  scenario_test.cpp studies_test.cpp sweep_test.cpp timing_test.cpp)

add_test(NAME record_schema COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/record_schema_test.py $<TARGET_FILE:plumebench>
                                    ${PROJECT_SOURCE_DIR}/results)
set_tests_properties(record_schema PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# Every folder with a CMakeLists.txt is built.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
