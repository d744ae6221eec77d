add_subdirectory(support)
add_subdirectory(isa)
add_subdirectory(trace)
add_subdirectory(config)
add_subdirectory(metrics)
add_subdirectory(gpu)

# Tracing needs Linux; replaying runs anywhere.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(emulator)
endif()
