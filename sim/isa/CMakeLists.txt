warpsim_library(isa USES support LINKS PkgConfig::elf)
