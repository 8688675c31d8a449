plumebench_harness_sources(reader.cpp text_table.cpp LIGHT document.cpp merge.cpp record.cpp record_file.cpp table.cpp)
plumebench_embed(plumebench_harness record_schema ${PROJECT_SOURCE_DIR}/results/record.schema.json)
