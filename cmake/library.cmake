# The library's targets, under the same names whether it is fetched or installed.
set(plumebench_libraries "")
foreach(name solvers reference glsl cuda)
  if(TARGET plumebench_${name})
    list(APPEND plumebench_libraries ${name})
    add_library(plumebench::${name} ALIAS plumebench_${name})
    set_target_properties(plumebench_${name} PROPERTIES EXPORT_NAME ${name})
  endif()
endforeach()
# The headers keep to C++20, so that CUDA code can include them.
target_compile_features(plumebench_solvers PUBLIC cxx_std_20)

# Eigen is compiled in, and no header includes it, so users of the installed library need not have it.
get_target_property(needs plumebench_solvers INTERFACE_LINK_LIBRARIES)
list(FILTER needs EXCLUDE REGEX Eigen)
set_target_properties(plumebench_solvers PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
