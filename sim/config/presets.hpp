#pragma once

#include <span>
#include <string_view>

namespace warpsim::config {

struct Preset {
  std::string_view name, yaml;
};

/// The files of configs/, built into the program.
std::span<const Preset> presets();

}  // namespace warpsim::config
