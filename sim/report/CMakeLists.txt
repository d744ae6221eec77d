warpsim_library(report USES trace metrics)
