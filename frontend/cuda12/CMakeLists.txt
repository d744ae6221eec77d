add_library(warpsim_cudart12 SHARED calls.cpp properties.cpp)
target_include_directories(warpsim_cudart12 PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(warpsim_cudart12 SYSTEM PRIVATE ${WARPSIM_CUDA_INCLUDE})
target_link_libraries(warpsim_cudart12 PRIVATE warpsim_cudart)
target_link_options(warpsim_cudart12 PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# It takes the name libcudart.so.12 when it is loaded. Its file has another, since libcudart.so leads to CUDA 13's.
set_target_properties(warpsim_cudart12 PROPERTIES OUTPUT_NAME cudart12 NO_SONAME ON)
target_link_options(warpsim_cudart12 PRIVATE LINKER:-soname,libcudart.so.12)
warpsim_preload(warpsim_cudart12)
