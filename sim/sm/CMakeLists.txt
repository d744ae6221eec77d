warpsim_library(sm USES trace memory)
warpsim_hot_path(sm)
file(GLOB apart CONFIGURE_DEPENDS policies/*.cpp *_code.cpp profiler.cpp recorder.cpp)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
