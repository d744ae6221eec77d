warpsim_library(cli USES explore lessons LINKS CLI11::CLI11)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(warpsim_cli_objects PRIVATE -O0)
target_compile_definitions(warpsim_cli_objects PRIVATE WARPSIM_VERSION="${PROJECT_VERSION}")
add_dependencies(warpsim_cli warpsim_preloads)

add_executable(warpsim)
target_link_libraries(warpsim PRIVATE warpsim_cli)
install(TARGETS warpsim RUNTIME DESTINATION bin)
