plumebench_harness_sources(channel.cpp LIGHT station.cpp supervisor.cpp worker.cpp)
