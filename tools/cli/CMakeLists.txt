file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(warpsim ${files})
target_link_libraries(warpsim PRIVATE warpsim_tracing warpsim_gpu warpsim_report warpsim_validation CLI11::CLI11)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(warpsim PRIVATE -O0)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS WARPSIM_VERSION="${PROJECT_VERSION}")
