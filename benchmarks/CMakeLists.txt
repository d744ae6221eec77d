find_package(benchmark REQUIRED)

# Each file is a program, benchmark_NAME.
file(GLOB files CONFIGURE_DEPENDS *.cpp)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  add_executable(benchmark_${name} ${file})
  target_link_libraries(benchmark_${name} PRIVATE benchmark::benchmark warpsim_gpu warpsim_tracing)
  target_compile_definitions(benchmark_${name} PRIVATE WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                       WARPSIM_BINARY_DIR="${PROJECT_BINARY_DIR}")
  add_dependencies(benchmark_${name} warpsim)
endforeach()

# These only start other programs.
foreach(name accel_sim growth threads)
  target_compile_options(benchmark_${name} PRIVATE -O0)
endforeach()
