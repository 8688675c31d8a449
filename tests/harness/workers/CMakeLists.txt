plumebench_harness_test(workers nvml_test.cpp resume_test.cpp shards_test.cpp supervisor_test.cpp)
set_tests_properties(workers PROPERTIES COST 100)  # early, or it is left to run alone at the end

# Being loaded already, it is what dlopen finds under the driver's name. It stays out of the program's way, in this
# folder.
add_library(plumebench_mock_nvml SHARED mock_nvml.cpp)
set_target_properties(plumebench_mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
target_link_libraries(plumebench_workers_tests PRIVATE plumebench_mock_nvml)

add_test(NAME slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh $<TARGET_FILE:plumebench>
                            ${PROJECT_SOURCE_DIR}/scripts/sweep.sbatch)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
