warpsim_library(isa USES support)

# Only tracing reads cubins, and it needs Linux.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pkg_check_modules(elf REQUIRED IMPORTED_TARGET GLOBAL libelf)
  target_link_libraries(warpsim_isa_objects PUBLIC PkgConfig::elf)
else()
  set_source_files_properties(cubin.cpp disassembler.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
