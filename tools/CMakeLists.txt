add_subdirectory(tracing)
add_subdirectory(explore)

# The libraries that are loaded into a traced program. There are none without a CUDA toolkit.
add_custom_target(stand_ins)
if(WARPSIM_CUDA_INCLUDE)
  add_subdirectory(runtime)
endif()

add_subdirectory(cli)
add_dependencies(warpsim stand_ins)
