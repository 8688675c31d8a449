plumebench_harness_sources(LIGHT command.cpp)

find_path(PLUMEBENCH_GLFW_INCLUDE GLFW/glfw3.h)
cmake_dependent_option(PLUMEBENCH_VIEW "Build the live window" ON "PLUMEBENCH_GLFW_INCLUDE;PLUMEBENCH_GLSL" OFF)
if(PLUMEBENCH_VIEW)
  plumebench_harness_sources(pane.cpp viewer.cpp window.cpp)
  # Only GLFW's header: window.cpp loads the library.
  target_link_libraries(plumebench_harness PRIVATE OpenGL::OpenGL ${CMAKE_DL_LIBS})
  target_include_directories(plumebench_harness SYSTEM PRIVATE ${PLUMEBENCH_GLFW_INCLUDE})
else()
  plumebench_harness_sources(no_viewer.cpp)
endif()
