plumebench_harness_sources(LIGHT tables.cpp trackers.cpp)
