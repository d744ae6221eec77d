# A user's project, with a scheduling policy of its own in slowest_first.cpp.
cmake_minimum_required(VERSION 3.22)
project(my_study LANGUAGES CXX)

if(WARPSIM_URL)
  include(FetchContent)
  FetchContent_Declare(warpsim GIT_REPOSITORY ${WARPSIM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(warpsim)
else()
  find_package(warpsim 0.2 REQUIRED)
endif()

add_executable(replay replay.cpp slowest_first.cpp)
target_link_libraries(replay PRIVATE warpsim::warpsim)

add_executable(my_warpsim EXCLUDE_FROM_ALL slowest_first.cpp)
target_link_libraries(my_warpsim PRIVATE warpsim::command)
