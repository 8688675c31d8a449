plumebench_harness_test(advise advise_test.cpp search_test.cpp)
