warpsim_library(report USES trace metrics LINKS nlohmann_json::nlohmann_json)

find_file(WARPSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, minified")
find_file(WARPSIM_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH
          DOC "The licence of Chart.js, which pages then quote in full")
file(GLOB_RECURSE web CONFIGURE_DEPENDS web/*.js web/*.css)
list(APPEND web ${WARPSIM_CHART_JS})
# Slim images drop /usr/share/doc. The library's own header still names its authors and licence.
if(WARPSIM_CHART_JS_LICENCE)
  configure_file(${WARPSIM_CHART_JS_LICENCE} chart.licence COPYONLY)
else()
  file(CONFIGURE OUTPUT chart.licence CONTENT "Released under the MIT License by the Chart.js Contributors.\n")
endif()
list(APPEND web ${CMAKE_CURRENT_BINARY_DIR}/chart.licence)

add_custom_command(
  OUTPUT web_files.inc
  COMMAND ${CMAKE_COMMAND} "-DFILES=${web}" -DOUTPUT=web_files.inc -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${web} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
target_sources(warpsim_report_objects PRIVATE web_files.inc)
target_include_directories(warpsim_report_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
