warpsim_library(config USES support LINKS PkgConfig::yaml)
