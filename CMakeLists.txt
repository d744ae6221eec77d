cmake_minimum_required(VERSION 3.22)
project(warpsim VERSION 0.1.0 LANGUAGES C CXX)

option(WARPSIM_TESTS "Build the tests and benchmarks" OFF)
set(WARPSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction would make results depend on the host's processor.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 sees overlaps in std::string that are not there (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(WARPSIM_SANITIZE)
  add_compile_options(-fsanitize=${WARPSIM_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${WARPSIM_SANITIZE})
endif()

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

include(cmake/Library.cmake)
include(cmake/Toolkit.cmake)
add_subdirectory(sim)
add_subdirectory(tools)
add_subdirectory(validation)
# After validation/, whose measurements the lessons read.
add_subdirectory(tools/lessons)

if(WARPSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
