if(NOT WARPSIM_CUPTI_INCLUDE)
  return()
endif()

warpsim_test(capture warpsim_capturing warpsim_report)
target_sources(test_capture PRIVATE ../tools/command.cpp)
add_dependencies(test_capture warpsim mock_program)

foreach(source kernels.cuh namesake.cu)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.cubin DEPENDS programs/${source}
                     COMMAND ${nvcc} -x cu -cubin -arch=sm_90 -o ${name}.cubin ${CMAKE_CURRENT_SOURCE_DIR}/programs/${source})
endforeach()

# The capture library finds the driver by its name, and takes a CUPTI that is already loaded.
add_library(mock_driver SHARED mock/driver.cpp)
target_link_libraries(mock_driver PRIVATE warpsim_capturing ${CMAKE_DL_LIBS})
target_include_directories(mock_driver SYSTEM PUBLIC ${WARPSIM_CUDA_INCLUDE} ${WARPSIM_CUPTI_INCLUDE})
target_compile_options(mock_driver PUBLIC -O0)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/libcupti.so.13 SYMBOLIC)

add_executable(mock_program mock/program.cpp kernels.cubin namesake.cubin)
target_link_libraries(mock_program PRIVATE mock_driver Threads::Threads)
target_compile_definitions(mock_program PRIVATE MOCK_CUBINS="${CMAKE_CURRENT_BINARY_DIR}")
