# Compiles text files into a target. `#include "NAME.inc"` then gives `{"file name", "contents"},` for each of them,
# to initialise a map with.
function(plumebench_embed target name)
  set(entries "")
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path)
    cmake_path(GET path FILENAME file_name)
    file(READ ${path} text)
    string(APPEND entries "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  # Copied only when it differs, so that configuring again rebuilds nothing.
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
  file(WRITE ${output}.new "${entries}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
