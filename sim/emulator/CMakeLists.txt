warpsim_library(emulator USES trace)
