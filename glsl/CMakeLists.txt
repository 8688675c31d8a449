add_library(plumebench_glsl STATIC
  backend.cpp context.cpp device_choice.cpp flow_kernels.cpp kernel.cpp memory.cpp network_kernels.cpp
  shader.cpp solver_kernels.cpp)
target_link_libraries(plumebench_glsl PUBLIC plumebench_solvers PRIVATE OpenGL::OpenGL OpenGL::EGL)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.glsl)
plumebench_embed(plumebench_glsl shaders ${shaders})
