plumebench_harness_sources(text_table.cpp LIGHT record.cpp table.cpp)
