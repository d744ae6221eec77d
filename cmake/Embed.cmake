# warpsim_embed_web(LIBRARY FOLDER [file...]) builds the scripts and styles of web/FOLDER, and any further files, into
# a library. It alone can include "web/FOLDER.hpp", where runs.js is the report::WebFile web::FOLDER::runs_js.
function(warpsim_embed_web library folder)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/${folder}/*.js ${PROJECT_SOURCE_DIR}/web/${folder}/*.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files} ${ARGN})
  set(constants "")
  foreach(file IN LISTS files ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} constant)
    file(READ ${file} text)
    string(APPEND constants "inline constexpr report::WebFile ${constant}{\"${name}\", R\"embedded(${text})embedded\"sv};\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/web/${folder}.hpp @ONLY CONTENT [[
#pragma once
#include "sim/report/page.hpp"
namespace warpsim::web::@folder@ {
using std::string_view_literals::operator""sv;
@constants@}
]])
  target_include_directories(warpsim_${library}_objects SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
