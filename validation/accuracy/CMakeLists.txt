warpsim_library(validation USES capturing gpu report LINKS nlohmann_json::nlohmann_json Threads::Threads)
warpsim_embed_web(validation validation)
# The time goes into other programs and into the simulator, and JSON takes long to optimise.
target_compile_options(warpsim_validation_objects PRIVATE -O0)
set_source_files_properties(measurement.cpp PROPERTIES COMPILE_DEFINITIONS JSON_DIAGNOSTICS=1)
