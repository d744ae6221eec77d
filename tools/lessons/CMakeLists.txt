warpsim_library(lessons USES views validation)
target_compile_definitions(warpsim_lessons_objects PRIVATE WARPSIM_LESSONS_DIR="${PROJECT_SOURCE_DIR}/lessons")
# The time goes into the simulator, and YAML and JSON take long to optimise.
target_compile_options(warpsim_lessons_objects PRIVATE -O0)
