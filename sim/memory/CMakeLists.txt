warpsim_library(memory USES engine metrics)
warpsim_hot_path(memory)
