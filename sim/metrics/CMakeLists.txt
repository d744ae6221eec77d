warpsim_library(metrics USES config engine)
