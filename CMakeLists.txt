cmake_minimum_required(VERSION 4.4)
project(plumebench VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Times stable-fluids smoke in CUDA and GLSL, and checks it against an fp64 reference")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "plumebench needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Name a newer one in CXX, and configure a new build folder.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning preprocesses each file again
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/warnings.cmake)
include(cmake/embed.cmake)
include(cmake/backends.cmake)

add_subdirectory(solvers)
add_subdirectory(reference)
if(PLUMEBENCH_CUDA)
  add_subdirectory(cuda)
endif()
if(PLUMEBENCH_GLSL)
  add_subdirectory(glsl)
endif()
include(cmake/library.cmake)

# A project that fetches this one gets only the library, and needs none of the program's dependencies.
option(PLUMEBENCH_PROGRAM "Build the program" ${PROJECT_IS_TOP_LEVEL})
if(PLUMEBENCH_PROGRAM)
  add_subdirectory(harness)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

cmake_dependent_option(PLUMEBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} PLUMEBENCH_PROGRAM OFF)
if(PLUMEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
