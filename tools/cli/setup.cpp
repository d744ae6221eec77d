#include <fmt/core.h>

#include "frontend/tracing/toolkit.hpp"
#include "sim/support/error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"
#include "tools/cli/commands.hpp"

namespace warpsim::cli {

void add_setup(CLI::App& app, Context& /*context*/) {
  CLI::App* command =
      app.add_subcommand("setup", "Download the NVIDIA tools that tracing needs, if they are missing");
  command->footer(
      "They come from NVIDIA's packages on PyPI, under NVIDIA's licences, and go into this installation.\n\n"
      "Examples:\n  warpsim setup\n  sudo warpsim setup");
  command->callback([] {
    if (!run_process({installation::library("cuda_tools.sh"), installation::library("tools")}).succeeded())
      throw InputError("NVIDIA's tools could not be fetched; replaying traces does not need them");
    for (const char* tool : {"nvcc", "nvdisasm", "cuobjdump"})
      fmt::print("{:<11}{}\n", tool, printable(tracing::find_tool(tool).string()));
  });
}

}  // namespace warpsim::cli
