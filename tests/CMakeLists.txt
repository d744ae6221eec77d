find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

# The tests' own code needs no checks for undefined behaviour, which double its time to compile.
if(WARPSIM_SANITIZE MATCHES undefined)
  add_compile_options(-fno-sanitize=undefined)
endif()

if(Catch2_VERSION VERSION_LESS 3)
  add_library(test_main STATIC support/main.cpp)
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
  target_compile_options(test_main PRIVATE -O0)
else()
  add_library(test_main INTERFACE)
  target_link_libraries(test_main INTERFACE Catch2::Catch2WithMain)
endif()

# All that the tests labelled `threads` need. Only a build with ThreadSanitizer has such tests.
add_custom_target(threaded_tests)

# warpsim_test(FOLDER target...) builds tests/FOLDER/*.cpp as the program test_FOLDER.
function(warpsim_test folder)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp)
  add_executable(test_${folder} ${files})
  target_link_libraries(test_${folder} PRIVATE test_main rapidcheck ${ARGN})
  warpsim_compile_by_folder(test_${folder} ${files})
  # Optimising assertions takes longer than running them.
  target_compile_options(test_${folder} PRIVATE -O0)
  target_compile_definitions(test_${folder} PRIVATE WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                    WARPSIM_BINARY_DIR="${PROJECT_BINARY_DIR}")
  add_test(NAME ${folder} COMMAND test_${folder})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

  foreach(file IN LISTS files)
    file(STRINGS ${file} tagged REGEX "\"\\[threads\\]\"")
    if(tagged AND WARPSIM_SANITIZE STREQUAL "thread")
      add_dependencies(threaded_tests test_${folder})
      add_test(NAME ${folder}_threads COMMAND test_${folder} [threads])
      set_tests_properties(${folder}_threads PROPERTIES LABELS threads ENVIRONMENT RC_PARAMS=seed=1)
      break()
    endif()
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
