cmake_minimum_required(VERSION 4.4)
project(smoke LANGUAGES CXX)

# -DPLUMEBENCH_URL=... builds the library from a git repository. Without it, an installed one is used.
if(PLUMEBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(plumebench GIT_REPOSITORY ${PLUMEBENCH_URL} GIT_TAG main)
  FetchContent_MakeAvailable(plumebench)
else()
  find_package(plumebench 0.1 REQUIRED)
endif()

add_executable(smoke smoke.cpp)
target_link_libraries(smoke PRIVATE plumebench::reference)
