#include "tools/cli/replay_options.hpp"

namespace warpsim::cli {

void KernelOption::add_to(CLI::App& command) {
  command.add_option("--kernel", text, "Only the launches with this name, or these numbers (from 1)")
      ->type_name("REGEX|N[-M]");
}

void ReplayOptions::add_to(CLI::App& command) {
  command
      .add_option("--cache-control", cache_control,
                  "all: each kernel runs alone on empty caches; none: caches stay warm and streams overlap")
      ->transform(CLI::IsMember({"all", "none"}, CLI::ignore_case))
      ->capture_default_str();
  kernel.add_to(command);
  add_threads_option(command, threads);
}

void add_threads_option(CLI::App& command, unsigned& threads) {
  command
      .add_option("--threads", threads, "Host threads, by default one for each core; results are the same")
      ->check(CLI::Range(1, 256));
}

}  // namespace warpsim::cli
