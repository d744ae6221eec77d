cmake_minimum_required(VERSION 3.22)
project(warpsim VERSION 0.4.0 DESCRIPTION "A cycle-level simulator of NVIDIA GPUs" LANGUAGES C CXX)

option(WARPSIM_TESTS "Build the tests and benchmarks" OFF)
set(WARPSIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
# A compiler cache, such as ccache, saves the most when each file is compiled alone.
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" without_cache)
option(WARPSIM_UNITY "Compile each folder outside sim/ as one unit, which makes a first build faster" ${without_cache})

if(NOT PROJECT_IS_TOP_LEVEL)
  # The other project builds only what it links, and chooses the build type.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  add_compile_options($<$<CONFIG:>:-O2>)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Contraction would make results depend on the host's processor.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 sees overlaps in std::string that are not there (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(WARPSIM_SANITIZE)
  # Optimising the checks any further takes longer than it saves.
  add_compile_options(-fsanitize=${WARPSIM_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  # The sanitizers miss an index that is past a container's size but inside its memory.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WARPSIM_SANITIZE})
endif()

# Before any folder is added, since validation/ has a test of its own.
if(WARPSIM_TESTS)
  enable_testing()
endif()

include(cmake/Dependencies.cmake)
include(cmake/Toolkit.cmake)
include(cmake/Layout.cmake)
include(cmake/Layers.cmake)
include(cmake/Library.cmake)
include(cmake/Embed.cmake)
add_subdirectory(sim)
add_subdirectory(frontend)
add_subdirectory(validation)
add_subdirectory(tools)
warpsim_add_include_check()
include(cmake/Package.cmake)

if(WARPSIM_TESTS)
  add_subdirectory(tests)
  if(NOT WARPSIM_SANITIZE)
    add_subdirectory(benchmarks)
  endif()
endif()
