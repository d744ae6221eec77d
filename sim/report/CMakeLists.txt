warpsim_library(report USES trace metrics LINKS nlohmann_json::nlohmann_json)

find_file(WARPSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, minified")
find_file(WARPSIM_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH
          DOC "The licence of Chart.js, which pages then quote in full")
# Slim images drop /usr/share/doc. The library's own header still names its authors and licence.
if(WARPSIM_CHART_JS_LICENCE)
  configure_file(${WARPSIM_CHART_JS_LICENCE} chart.licence COPYONLY)
else()
  file(CONFIGURE OUTPUT chart.licence CONTENT "Released under the MIT License by the Chart.js Contributors.\n")
endif()
configure_file(${WARPSIM_CHART_JS} chart.js COPYONLY)
warpsim_embed_web(report frame ${CMAKE_CURRENT_BINARY_DIR}/chart.js ${CMAKE_CURRENT_BINARY_DIR}/chart.licence)
