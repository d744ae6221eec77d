#include <fmt/core.h>

#include "sim/config/parameters.hpp"
#include "sim/gpu/simulate.hpp"
#include "tools/cli/commands.hpp"

namespace warpsim::cli {

void GpuOptions::add_to(CLI::App& command) {
  command.add_option("--gpu", gpu, "a100, h100, h200, l40, rtx4090 or a YAML file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  command.add_option("--set", overrides, "Change one parameter, such as l2.size=20MiB; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

config::Config GpuOptions::load() const {
  config::Config config = config::load(gpu, overrides);
  gpu::check_policies(config);
  for (const std::string& note : config::roundings(config)) fmt::print(stderr, "warpsim: note: {}\n", note);
  return config;
}

}  // namespace warpsim::cli
