# Which folder may include which. Every build checks it first, with CheckIncludes.cmake.

# Each layer may use only those before it.
set(WARPSIM_LAYERS sim frontend validation tools tests benchmarks)
set(WARPSIM_INCLUDE_RULES ${PROJECT_BINARY_DIR}/include_rules.cmake)

# warpsim_may_include(FOLDER library...): the files of FOLDER may include only their own headers, those of these
# libraries and those of the libraries that these use. A folder without such a rule is held only to its layer.
function(warpsim_may_include folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  set(allowed ${folder})
  foreach(used IN LISTS ARGN)
    get_target_property(reachable warpsim_${used} WARPSIM_REACHABLE)
    foreach(library IN LISTS reachable)
      get_target_property(source_folder warpsim_${library} SOURCE_DIR)
      list(APPEND allowed ${source_folder})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  string(REPLACE "${PROJECT_SOURCE_DIR}/" "" allowed "${allowed}")
  list(GET allowed 0 folder)
  set_property(GLOBAL APPEND_STRING PROPERTY WARPSIM_INCLUDE_RULES "set(may_include_${folder} \"${allowed}\")\n")
endfunction()

# To be called once all rules are known. It makes the target warpsim_check_includes, which every library waits for.
function(warpsim_add_include_check)
  get_property(rules GLOBAL PROPERTY WARPSIM_INCLUDE_RULES)
  file(CONFIGURE OUTPUT ${WARPSIM_INCLUDE_RULES} CONTENT "set(layers \"@WARPSIM_LAYERS@\")\n@rules@" @ONLY)
  list(TRANSFORM WARPSIM_LAYERS APPEND "/*.[ch]pp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT includes_checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DRULES=${WARPSIM_INCLUDE_RULES} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes_checked
    DEPENDS ${sources} ${script} ${WARPSIM_INCLUDE_RULES}
    COMMENT "Checking that each folder includes only what it may use"
    VERBATIM)
  add_custom_target(warpsim_check_includes DEPENDS includes_checked)
endfunction()
