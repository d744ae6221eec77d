warpsim_library(memory USES engine metrics)
warpsim_hot_path(memory)
file(GLOB policies CONFIGURE_DEPENDS policies/*.cpp)
set_source_files_properties(${policies} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
