plumebench_harness_sources(
  bench.cpp ceilings.cpp developed_flow.cpp flow_analysis.cpp health.cpp progress_line.cpp solve_case.cpp stages.cpp
  step_case.cpp timing.cpp)
