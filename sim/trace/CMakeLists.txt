warpsim_library(trace USES isa LINKS nlohmann_json::nlohmann_json PkgConfig::zstd)
