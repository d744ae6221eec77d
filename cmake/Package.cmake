# What another CMake project links, and the Debian package.

set(installed_folders "")
set(installed_objects "")

# warpsim_offer(NAME FOLDER) offers a folder and all that it uses as warpsim::NAME. Each offer includes those before it.
function(warpsim_offer name folder)
  add_library(warpsim::${name} ALIAS warpsim_${folder})
  set_target_properties(warpsim_${folder} PROPERTIES EXPORT_NAME ${name})
  get_target_property(folders warpsim_${folder} WARPSIM_REACHABLE)
  list(REMOVE_ITEM folders ${installed_folders})
  list(TRANSFORM folders REPLACE "(.+)" "warpsim_\\1_objects" OUTPUT_VARIABLE libraries)
  install(TARGETS warpsim_${folder} ${libraries} EXPORT warpsim)

  # One object file, which holds each template once. From an archive the linker would drop the policies.
  list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  install(CODE "set(objects \"${objects}\")
    execute_process(COMMAND \"${CMAKE_CXX_COMPILER}\" -r -nostdlib $<$<PLATFORM_ID:Darwin>:-Wl,-keep_private_externs>
                    -o \"${PROJECT_BINARY_DIR}/${name}.o\" \${objects} COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.o DESTINATION lib/warpsim)
  list(APPEND installed_objects $<INSTALL_INTERFACE:lib/warpsim/${name}.o>)
  target_sources(warpsim_${folder} INTERFACE ${installed_objects})

  set(installed_folders ${installed_folders} ${folders} PARENT_SCOPE)
  set(installed_objects ${installed_objects} PARENT_SCOPE)
endfunction()
warpsim_offer(warpsim views)
warpsim_offer(command cli)
install(DIRECTORY sim DESTINATION include/warpsim FILES_MATCHING REGEX "\\.(hpp|def)$")

include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpsimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT warpsim NAMESPACE warpsim:: FILE Targets.cmake DESTINATION lib/cmake/warpsim)
install(FILES cmake/warpsimConfig.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/warpsimConfigVersion.cmake
        DESTINATION lib/cmake/warpsim)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  # A package may be passed on, so it leaves out the component nvidia_tools. Its postinst fetches them.
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} warpsim Unspecified /)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/postinst ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The warpsim maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs a CUDA program's machine code without a GPU, and predicts its cycles and metrics.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # pip fetches nvcc, which needs a host compiler. The rest is for projects that link warpsim.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, python3-pip")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "cmake, pkg-config, libcli11-dev, libelf-dev, libfmt-dev, liblzma-dev, libyaml-cpp-dev, libzstd-dev, nlohmann-json3-dev")
  include(CPack)
endif()
