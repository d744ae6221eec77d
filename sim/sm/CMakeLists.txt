warpsim_library(sm USES trace memory)
