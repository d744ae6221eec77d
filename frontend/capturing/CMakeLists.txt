warpsim_library(capturing USES capture emulator tracing LINKS Threads::Threads)
