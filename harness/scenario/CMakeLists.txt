plumebench_harness_sources(entry.cpp hash.cpp names.cpp regrid.cpp LIGHT command.cpp scenario_file.cpp scenario_keys.cpp)
