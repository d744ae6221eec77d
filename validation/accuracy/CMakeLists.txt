warpsim_library(validation USES emulator gpu report tracing LINKS nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(
  warpsim_validation_objects PRIVATE WARPSIM_VALIDATION_DIR="${PROJECT_SOURCE_DIR}/validation"
                                     WARPSIM_STAND_IN_DIR="${PROJECT_BINARY_DIR}/lib")
# The time goes into other programs and into the simulator, and JSON takes long to optimise.
target_compile_options(warpsim_validation_objects PRIVATE -O0)
set_source_files_properties(measurement.cpp PROPERTIES COMPILE_DEFINITIONS JSON_DIAGNOSTICS=1)
