warpsim_library(engine LINKS Threads::Threads)
