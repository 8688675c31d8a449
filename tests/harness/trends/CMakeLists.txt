plumebench_harness_test(trends records.cpp history_test.cpp reader_test.cpp statistics_test.cpp)
