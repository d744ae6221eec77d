if(NOT WARPSIM_CUDA_INCLUDE)
  return()
endif()

warpsim_test(emulator warpsim_emulator warpsim_tracing)
target_sources(test_emulator PRIVATE ${PROJECT_SOURCE_DIR}/validation/differential/cases.cpp)
# The runtime's account of memory needs only a device.
foreach(file host_touches managed memory)
  target_sources(test_emulator PRIVATE ${PROJECT_SOURCE_DIR}/frontend/runtime/${file}.cpp)
endforeach()
target_include_directories(test_emulator SYSTEM PRIVATE ${WARPSIM_CUDA_INCLUDE})

# add_cubin(SOURCE VARIANT flag...) builds cubins/NAME.VARIANT.cubin for the tests to load.
function(add_cubin source variant)
  cmake_path(GET source STEM name)
  set(cubin ${CMAKE_CURRENT_BINARY_DIR}/cubins/${name}.${variant}.cubin)
  add_custom_command(
    OUTPUT ${cubin}
    COMMAND ${nvcc} -cubin -w ${ARGN} -o ${cubin} ${source}
    DEPENDS ${source} ${PROJECT_SOURCE_DIR}/validation/differential/forms/form.cuh)
  target_sources(test_emulator PRIVATE ${cubin})
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/cubins)
file(GLOB forms CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/validation/differential/forms/*.cu)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cu)
foreach(architecture 80 89 90)
  foreach(source IN LISTS forms)
    add_cubin(${source} ${architecture} -arch=sm_${architecture})
  endforeach()
endforeach()
foreach(architecture 80 90)
  foreach(source IN LISTS kernels)
    add_cubin(${source} ${architecture} -arch=sm_${architecture} -lineinfo)
  endforeach()
endforeach()
add_cubin(${CMAKE_CURRENT_SOURCE_DIR}/kernels/linking.cu debug -arch=sm_90 -G)
add_cubin(${CMAKE_CURRENT_SOURCE_DIR}/kernels/linking.cu linked -arch=sm_80 -rdc=true -dlink)
