# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/plumebench)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/plumebench)

# Each library is exported on its own, so that one whose dependencies are missing does not take the others with it.
foreach(name IN LISTS plumebench_libraries)
  install(TARGETS plumebench_${name} EXPORT ${name} INCLUDES DESTINATION ${headers})
  install(EXPORT ${name} NAMESPACE plumebench:: DESTINATION ${package} FILE plumebench-${name}-targets.cmake)
  if(name STREQUAL solvers)
    install(DIRECTORY solvers DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp)
  else()
    file(GLOB public ${name}/backend.hpp ${name}/options.hpp ${name}/residual.hpp)
    install(FILES ${public} DESTINATION ${headers}/${name})
  endif()
endforeach()
configure_package_config_file(cmake/package/plumebench-config.cmake.in plumebench-config.cmake
                              INSTALL_DESTINATION ${package})
write_basic_package_version_file(plumebench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/plumebench-config.cmake ${PROJECT_BINARY_DIR}/plumebench-config-version.cmake
        DESTINATION ${package})

if(PLUMEBENCH_PROGRAM)
  install(TARGETS plumebench)
  # Made while installing, so that building only the program is enough.
  install(CODE "set(PROGRAM [[$<TARGET_FILE:plumebench>]])\nset(OUTPUT [[${PROJECT_BINARY_DIR}/plumebench.1]])")
  install(SCRIPT cmake/package/man_page.cmake)
  install(FILES ${PROJECT_BINARY_DIR}/plumebench.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES cmake/package/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME plumebench)
  install(FILES results/record.schema.json DESTINATION ${CMAKE_INSTALL_DOCDIR}/results)
endif()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "plumebench maintainers" CACHE STRING "For the .deb")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It runs identical scenarios through both APIs, and never prints a time without the error that came with it.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time: software GL, and the window of `view`.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl-mesa0, libgl1-mesa-dri, libglfw3")
include(CPack)
