plumebench_harness_sources(frame_queue.cpp image.cpp lit_smoke.cpp painter.cpp plane.cpp volume.cpp)
# Otherwise GCC vectorises no loop that clamps a float.
set_source_files_properties(lit_smoke.cpp volume.cpp TARGET_DIRECTORY plumebench_harness
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math SKIP_PRECOMPILE_HEADERS ON)
