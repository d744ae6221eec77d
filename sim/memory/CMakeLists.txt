warpsim_library(memory USES engine metrics)
