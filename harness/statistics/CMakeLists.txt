find_package(Boost REQUIRED CONFIG)

plumebench_harness_sources(clock.cpp steps.cpp LIGHT samples.cpp)
target_include_directories(plumebench_harness SYSTEM PRIVATE ${Boost_INCLUDE_DIRS})
