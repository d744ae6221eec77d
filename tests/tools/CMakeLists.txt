if(WARPSIM_CUDA_INCLUDE)
  warpsim_test(tools warpsim_tracing warpsim_trace)
  add_dependencies(test_tools warpsim)
endif()
