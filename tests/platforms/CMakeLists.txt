if(NOT WARPSIM_CUDA_INCLUDE)
  return()
endif()

set(new_glibc -isystem=${CMAKE_CURRENT_SOURCE_DIR}/glibc_2_42)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/rsqrt.cu)
add_test(NAME new_glibc COMMAND warpsim run ${source} --nvcc-flags=${new_glibc})
set_tests_properties(new_glibc PROPERTIES PASS_REGULAR_EXPRESSION "device 0.500.*host 0.250.*Launch 1: root")

# Once this fails, the pinned nvcc no longer needs tools/setup/nvcc_include.
add_test(NAME new_glibc_stops_nvcc COMMAND ${nvcc} ${new_glibc} -ptx -o /dev/null ${source})
set_tests_properties(new_glibc_stops_nvcc PROPERTIES PASS_REGULAR_EXPRESSION "exception specification .* \"rsqrt\"")
