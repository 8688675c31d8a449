plumebench_harness_sources(
  history.cpp metrics.cpp LIGHT compare.cpp print_comparison.cpp print_history.cpp time_verdict.cpp)
