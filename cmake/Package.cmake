# What another CMake project links, and the Debian package.

# warpsim_offer(NAME FOLDER) offers a folder and all that it uses as warpsim::NAME.
function(warpsim_offer name folder)
  add_library(warpsim::${name} ALIAS warpsim_${folder})
  set_target_properties(warpsim_${folder} PROPERTIES EXPORT_NAME ${name})
endfunction()
warpsim_offer(warpsim views)
warpsim_offer(command cli)

get_target_property(folders warpsim_cli WARPSIM_REACHABLE)
foreach(folder IN LISTS folders)
  install(TARGETS warpsim_${folder}_objects EXPORT warpsim OBJECTS DESTINATION lib/warpsim)
endforeach()
install(TARGETS warpsim_views warpsim_cli EXPORT warpsim)
install(DIRECTORY sim DESTINATION include/warpsim FILES_MATCHING REGEX "\\.(hpp|def)$" PATTERN web EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT warpsim NAMESPACE warpsim:: FILE Targets.cmake DESTINATION lib/cmake/warpsim)
install(FILES cmake/warpsimConfig.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/warpsimConfigVersion.cmake
        DESTINATION lib/cmake/warpsim)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The warpsim maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs a CUDA program's machine code without a GPU, and predicts its cycles and metrics.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # nvcc needs a host compiler. The rest is for projects that link warpsim.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "cmake, pkg-config, libcli11-dev, libelf-dev, libfmt-dev, liblzma-dev, libyaml-cpp-dev, libzstd-dev, nlohmann-json3-dev")
  include(CPack)
endif()
