#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "sim/gpu/simulate.hpp"
#include "sim/support/cores.hpp"

namespace warpsim::cli {

/// --kernel.
struct KernelOption {
  std::string text;

  void add_to(CLI::App& command);
  /// Throws InputError for a pattern that is not one.
  trace::LaunchFilter filter() const { return trace::launch_filter(text); }
};

void add_threads_option(CLI::App& command, unsigned& threads);

/// --cache-control, --kernel and --threads.
struct ReplayOptions {
  std::string cache_control = "all";
  KernelOption kernel;
  unsigned threads = usable_cores();

  void add_to(CLI::App& command);
  gpu::Options get() const {
    return {.flush_caches = cache_control == "all", .threads = threads, .wanted = kernel.filter()};
  }
};

}  // namespace warpsim::cli
