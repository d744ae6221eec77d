include(${CMAKE_CURRENT_LIST_DIR}/Generate.cmake)
generate_runtime_stubs(${CMAKE_CURRENT_BINARY_DIR}/runtime_stubs.cpp)
generate_driver_stubs(${CMAKE_CURRENT_BINARY_DIR}/driver_stubs.cpp)
generate_error_names(${CMAKE_CURRENT_BINARY_DIR}/error_names.inc)

warpsim_library(runtime USES emulator gpu tracing)
target_include_directories(warpsim_runtime_objects SYSTEM PUBLIC ${WARPSIM_CUDA_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR})
# The time goes to the emulator, and this code builds much faster without -O3.
target_compile_options(warpsim_runtime_objects PRIVATE -O1)

add_library(cudart SHARED ${CMAKE_CURRENT_BINARY_DIR}/runtime_stubs.cpp)
target_link_libraries(cudart PRIVATE warpsim_runtime Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cudart PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-Bsymbolic LINKER:--no-undefined)

# It is loaded in place of the driver, so that no kernel can run unseen.
add_library(cuda SHARED ${CMAKE_CURRENT_BINARY_DIR}/driver_stubs.cpp ../driver/calls.cpp
            ${PROJECT_SOURCE_DIR}/sim/emulator/tensor_map.cpp)
target_include_directories(cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(cuda SYSTEM PRIVATE ${WARPSIM_CUDA_INCLUDE})
target_link_libraries(cuda PRIVATE cudart)

set_target_properties(cudart PROPERTIES SOVERSION 13)
set_target_properties(cuda PROPERTIES SOVERSION 1)
set_target_properties(cudart cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(stand_ins cudart cuda)

# A program may pass any number for an enumeration, and must get CUDA's error for it.
if(WARPSIM_SANITIZE MATCHES undefined)
  target_compile_options(warpsim_runtime_objects PRIVATE -fno-sanitize=enum)
  target_compile_options(cuda PRIVATE -fno-sanitize=enum)
endif()
