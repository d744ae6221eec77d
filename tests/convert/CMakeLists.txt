warpsim_test(convert warpsim_gpu)
add_dependencies(test_convert warpsim)

# Other people's traces, which are not part of the project.
add_test(NAME convert_samples COMMAND test_convert [samples])
if(NOT EXISTS ${PROJECT_SOURCE_DIR}/../shared/accel-sim/traces)
  set_tests_properties(convert_samples PROPERTIES DISABLED ON)
endif()
