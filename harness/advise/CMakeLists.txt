plumebench_harness_sources(search.cpp LIGHT advice.cpp candidates.cpp command.cpp from_records.cpp trials.cpp)
