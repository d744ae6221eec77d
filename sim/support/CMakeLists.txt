warpsim_library(support LINKS fmt::fmt LibLZMA::LibLZMA Threads::Threads)
# fmt 8, as in Ubuntu 22.04, fails if fmt/format.h is included after a string has been formatted with fmt/core.h.
if(fmt_VERSION VERSION_LESS 9)
  target_compile_options(warpsim_support_objects PUBLIC "SHELL:-include fmt/format.h")
endif()
