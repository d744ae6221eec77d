warpsim_library(sm USES trace memory)
warpsim_hot_path(sm)
# What runs in every cycle is one unit, and what runs once for each kernel another.
file(GLOB hot CONFIGURE_DEPENDS *.cpp)
file(GLOB decode CONFIGURE_DEPENDS decode/*.cpp)
list(FILTER hot EXCLUDE REGEX "/(profiler|recorder)\\.cpp$")
set_target_properties(warpsim_sm_objects PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${hot} PROPERTIES UNITY_GROUP hot)
set_source_files_properties(${decode} PROPERTIES UNITY_GROUP decode)
