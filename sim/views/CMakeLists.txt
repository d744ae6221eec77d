find_path(WARPSIM_PROTOZERO protozero/pbf_builder.hpp REQUIRED)
warpsim_library(views USES gpu report)
warpsim_embed_web(views views)
target_include_directories(warpsim_views_objects SYSTEM PRIVATE ${WARPSIM_PROTOZERO})
# JSON takes long to optimise further, for no gain that a user would notice.
target_compile_options(warpsim_views_objects PRIVATE -O1)
