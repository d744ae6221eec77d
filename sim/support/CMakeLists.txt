warpsim_library(support LINKS fmt::fmt LibLZMA::LibLZMA Threads::Threads)
