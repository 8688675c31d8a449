# The product as a new user meets it: installed, fetched, and through the commands that the manual shows.
foreach(name install manual)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set(environment PLUMEBENCH=$<TARGET_FILE:plumebench> PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../presentation
                  CXX=${CMAKE_CXX_COMPILER} OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
