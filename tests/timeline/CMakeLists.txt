if(WARPSIM_CUDA_INCLUDE)
  warpsim_test(timeline warpsim_gpu warpsim_tracing)
  add_dependencies(test_timeline stand_ins)
endif()
