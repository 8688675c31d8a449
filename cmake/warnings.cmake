option(PLUMEBENCH_WERROR "Treat warnings as errors" OFF)

# Designated initializers leave members out on purpose, to take their defaults.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
if(PLUMEBENCH_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()
