warpsim_library(gpu USES trace metrics)
