# Under sanitizers it takes minutes, and runs nothing that other tests do not.
if(WARPSIM_CUDA_INCLUDE AND NOT WARPSIM_SANITIZE)
  add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:warpsim> ${nvcc})
endif()
