plumebench_harness_sources(LIGHT benchmarks.cpp command_line.cpp devices.cpp records.cpp request.cpp simulate.cpp sweep_run.cpp)
