plumebench_harness_sources(image.cpp painter.cpp plane.cpp volume.cpp)
