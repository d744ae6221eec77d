warpsim_library(isa USES support)
