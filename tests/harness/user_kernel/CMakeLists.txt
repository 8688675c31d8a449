function(plumebench_user_kernel_test name)
  add_test(NAME check_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set(environment PLUMEBENCH=$<TARGET_FILE:plumebench> PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../presentation
                  OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(check_${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

plumebench_user_kernel_test(examples)
if(TARGET plumebench_glsl)
  plumebench_user_kernel_test(glsl)
endif()
if(TARGET plumebench_cuda)
  plumebench_user_kernel_test(cuda)
endif()
