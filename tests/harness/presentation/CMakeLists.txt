# What the program shows is read back by the programs that users read it with: VTK, Chromium and an X server.
function(plumebench_presentation_test name)
  add_test(NAME ${name} COMMAND ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "PLUMEBENCH=$<TARGET_FILE:plumebench>;OMP_WAIT_POLICY=passive;PYTHONDONTWRITEBYTECODE=1")
endfunction()

plumebench_presentation_test(series)
plumebench_presentation_test(report)
plumebench_presentation_test(targets)
if(PLUMEBENCH_VIEW)
  # Without -noreset the server restarts whenever its last client leaves, and refuses one that comes meanwhile.
  plumebench_presentation_test(view xvfb-run --auto-servernum "--server-args=-screen 0 1400x900x24 -noreset")
endif()
