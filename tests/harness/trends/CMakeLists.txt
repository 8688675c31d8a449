plumebench_harness_test(trends records.cpp compare_test.cpp history_test.cpp reader_test.cpp statistics_test.cpp)

add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports_test.py $<TARGET_FILE:plumebench>)
