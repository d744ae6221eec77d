warpsim_library(capturing USES capture tracing LINKS Threads::Threads)
