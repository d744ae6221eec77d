warpsim_library(capture USES emulator)
# JSON takes long to optimise, and there is little of it.
set_source_files_properties(journal.cpp PROPERTIES COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS JSON_DIAGNOSTICS=1)
