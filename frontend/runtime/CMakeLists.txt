include(${CMAKE_CURRENT_LIST_DIR}/Generate.cmake)
generate_runtime_stubs(${CMAKE_CURRENT_BINARY_DIR}/runtime_stubs.cpp)
generate_driver_stubs(${CMAKE_CURRENT_BINARY_DIR}/driver_stubs.cpp)
generate_error_names(${CMAKE_CURRENT_BINARY_DIR}/error_names.inc)
generate_per_thread_calls(${CMAKE_CURRENT_BINARY_DIR}/per_thread_calls.inc)

warpsim_library(runtime USES emulator gpu tracing)
target_include_directories(warpsim_runtime_objects SYSTEM PUBLIC ${WARPSIM_CUDA_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR})
# The time goes to the emulator, and this code builds much faster without -O3.
target_compile_options(warpsim_runtime_objects PRIVATE -O1)

add_library(warpsim_cudart SHARED ${CMAKE_CURRENT_BINARY_DIR}/runtime_stubs.cpp)
target_link_libraries(warpsim_cudart PRIVATE warpsim_runtime Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warpsim_cudart PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-Bsymbolic LINKER:--no-undefined)

# It is loaded in place of the driver, so that no kernel can run unseen.
add_library(warpsim_cuda SHARED ${CMAKE_CURRENT_BINARY_DIR}/driver_stubs.cpp ../driver/calls.cpp
            ${PROJECT_SOURCE_DIR}/sim/emulator/tensor_map.cpp)
target_include_directories(warpsim_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(warpsim_cuda SYSTEM PRIVATE ${WARPSIM_CUDA_INCLUDE})
target_link_libraries(warpsim_cuda PRIVATE warpsim_cudart)

add_library(warpsim_host_clocks SHARED ../host_clocks/c_library.cpp)
target_include_directories(warpsim_host_clocks PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpsim_host_clocks PRIVATE warpsim_cudart ${CMAKE_DL_LIBS})

set_target_properties(warpsim_host_clocks PROPERTIES OUTPUT_NAME host_clocks)
set_target_properties(warpsim_cudart PROPERTIES OUTPUT_NAME cudart SOVERSION 13)
set_target_properties(warpsim_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
warpsim_preload(warpsim_cudart warpsim_cuda warpsim_host_clocks)

# A program may pass any number for an enumeration, and must get CUDA's error for it.
if(WARPSIM_SANITIZE MATCHES undefined)
  target_compile_options(warpsim_runtime_objects PRIVATE -fno-sanitize=enum)
  target_compile_options(warpsim_cuda PRIVATE -fno-sanitize=enum)
endif()
