if(NOT WARPSIM_CUPTI_INCLUDE)
  return()
endif()

warpsim_test(capture warpsim_capturing warpsim_report)
target_sources(test_capture PRIVATE ../tools/command.cpp)
add_dependencies(test_capture warpsim mock_program)

foreach(source kernels.cuh namesake.cu steered.cu)
  cmake_path(GET source STEM name)
  add_custom_command(OUTPUT ${name}.cubin DEPENDS programs/${source}
                     COMMAND ${nvcc} -x cu -cubin -arch=sm_90 -o ${name}.cubin ${CMAKE_CURRENT_SOURCE_DIR}/programs/${source})
endforeach()

# The capture library finds the driver by its name, and takes a CUPTI that is already loaded.
add_library(mock_driver SHARED mock/driver.cpp mock/graphs.cpp)
target_link_libraries(mock_driver PRIVATE warpsim_capturing ${CMAKE_DL_LIBS})
target_include_directories(mock_driver SYSTEM PUBLIC ${WARPSIM_CUDA_INCLUDE} ${WARPSIM_CUPTI_INCLUDE})
target_compile_options(mock_driver PUBLIC -O0)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                                             LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(CREATE_LINK libcuda.so.1 ${CMAKE_CURRENT_BINARY_DIR}/libcupti.so.13 SYMBOLIC)

add_executable(mock_program mock/program.cpp kernels.cubin namesake.cubin steered.cubin)
target_link_libraries(mock_program PRIVATE mock_driver Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(mock_program PRIVATE MOCK_CUBINS="${CMAKE_CURRENT_BINARY_DIR}")

# The libraries' captures are not in the repository. `warpsim measure frameworks` makes them on a GPU.
set(captures ${PROJECT_SOURCE_DIR}/../shared/captures)
foreach(script attention cublas_gemm llama_layer triton_kernels yolo_block)
  if(EXISTS ${captures}/h200/${script})
    add_test(NAME captured_${script} COMMAND warpsim trace -o /dev/null ${captures}/h200/${script})
  else()
    add_test(NAME captured_${script} COMMAND ${CMAKE_COMMAND} -E echo "skipped: there is no ${captures}/h200/${script}")
  endif()
  set_tests_properties(captured_${script} PROPERTIES LABELS full SKIP_REGULAR_EXPRESSION "^skipped: ")
endforeach()
set_tests_properties(captured_cublas_gemm PROPERTIES LABELS quick)
