warpsim_library(engine USES support LINKS Threads::Threads)
warpsim_hot_path(engine)
