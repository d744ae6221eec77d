# Under sanitizers it takes minutes, and runs nothing that other tests do not.
if(WARPSIM_CUDA_INCLUDE AND NOT WARPSIM_SANITIZE)
  warpsim_test(timeline warpsim_gpu warpsim_tracing)
  add_dependencies(test_timeline warpsim_preloads)
  add_test(NAME timeline_full COMMAND test_timeline [full])
  set_tests_properties(timeline_full PROPERTIES LABELS full)
endif()
