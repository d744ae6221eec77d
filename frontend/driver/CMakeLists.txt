set(stubs ${CMAKE_CURRENT_BINARY_DIR}/driver_stubs.cpp)
generate_driver_stubs(${stubs})
generate_error_names(${CMAKE_CURRENT_BINARY_DIR}/driver_errors.inc cuda.h "CUDA_SUCCESS|CUDA_ERROR_[A-Z0-9_]+")
generate_call_versions(${CMAKE_CURRENT_BINARY_DIR}/call_versions.inc)
generate_per_thread_calls(${CMAKE_CURRENT_BINARY_DIR}/per_thread_driver_calls.inc cuda.h CUDAAPI)

warpsim_library(driver USES runtime)
target_include_directories(warpsim_driver_objects SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(warpsim_driver_objects PRIVATE -O0)

# Both APIs work on one device, so both are in the runtime's library.
target_sources(warpsim_cudart PRIVATE ${stubs} $<TARGET_OBJECTS:warpsim_driver_objects>)

# This has the driver's name, so that the real one is never loaded and no kernel can run unseen. It is an auxiliary
# filter: a symbol that is looked up in it is taken from the runtime's library.
add_library(warpsim_cuda SHARED ${stubs})
target_include_directories(warpsim_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warpsim_cuda PRIVATE warpsim_cudart)
target_link_options(warpsim_cuda PRIVATE LINKER:--auxiliary=$<TARGET_SONAME_FILE_NAME:warpsim_cudart>)
set_target_properties(warpsim_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
warpsim_preload(warpsim_cuda)
