file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(warpsim ${files})
target_link_libraries(warpsim PRIVATE warpsim_explore warpsim_lessons warpsim_validation CLI11::CLI11)
# Nothing here is hot, and CLI11 takes long to optimise.
target_compile_options(warpsim PRIVATE -O0)
target_compile_definitions(warpsim PRIVATE WARPSIM_VERSION="${PROJECT_VERSION}")
