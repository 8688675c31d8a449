plumebench_harness_sources(history.cpp metrics.cpp)
