plumebench_harness_sources(dump.cpp npy.cpp output.cpp vti.cpp)
