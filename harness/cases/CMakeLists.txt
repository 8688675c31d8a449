plumebench_harness_sources(case.cpp devices.cpp sweep.cpp)
