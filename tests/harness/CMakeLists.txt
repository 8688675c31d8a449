add_executable(plumebench_harness_tests
  workspace.cpp ../support/wrappers.cpp
  bench_test.cpp commands_test.cpp npy_test.cpp scenario_test.cpp sweep_test.cpp timing_test.cpp)
target_link_libraries(plumebench_harness_tests PRIVATE
  plumebench_harness Eigen3::Eigen GTest::gtest_main GTest::gmock OpenMP::OpenMP_CXX)
target_compile_options(plumebench_harness_tests PRIVATE -O0)
# The tests find the program one folder above their own.
set_target_properties(plumebench_harness_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(plumebench_harness_tests plumebench)

add_test(NAME harness COMMAND plumebench_harness_tests)
add_test(NAME record_schema COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/record_schema_test.py $<TARGET_FILE:plumebench>
                                    ${PROJECT_SOURCE_DIR}/results)
set_tests_properties(harness record_schema PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
