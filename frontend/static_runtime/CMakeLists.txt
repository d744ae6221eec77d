warpsim_may_include(${CMAKE_CURRENT_SOURCE_DIR})
add_library(warpsim_static_runtime SHARED audit.cpp functions.cpp)
target_include_directories(warpsim_static_runtime PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpsim_static_runtime PRIVATE PkgConfig::elf)
# The loader gives it a C library of its own, which a sanitizer would not know.
target_compile_options(warpsim_static_runtime PRIVATE -fno-sanitize=all)
target_link_options(warpsim_static_runtime PRIVATE -fno-sanitize=all)
set_target_properties(warpsim_static_runtime PROPERTIES OUTPUT_NAME static_runtime)
warpsim_preload(warpsim_static_runtime)
