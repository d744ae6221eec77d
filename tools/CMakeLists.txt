add_subdirectory(tracing)
