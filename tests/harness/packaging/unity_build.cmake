# Included into the fetched project. Unoptimised, its files mostly compile the same headers and templates, so it is
# quicker as one. If two files of solvers/ use the same private name, set SKIP_UNITY_BUILD_INCLUSION on either.
cmake_language(DEFER CALL set_target_properties plumebench_solvers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
