warpsim_library(tracing USES gpu)

# A sanitizer's own library must be the first that a traced program loads.
set(sanitizer "")
if(WARPSIM_SANITIZE MATCHES "(a)ddress|(t)hread")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
                  OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
target_compile_definitions(warpsim_tracing_objects PRIVATE WARPSIM_SANITIZER_LIBRARY="${sanitizer}")
