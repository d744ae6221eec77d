#pragma once

#include <string>
#include <vector>

#include "sim/config/config.hpp"

namespace warpsim::config {

inline constexpr unsigned kFormatVersion = 1;

std::vector<std::string> preset_names();

/// `gpu` names a preset or a YAML file; each override is KEY=VALUE. Throws InputError.
Config load(const std::string& gpu, const std::vector<std::string>& overrides = {});

/// `config` with more overrides. Errors name it as `source`, or else by its name.
Config changed(Config config, const std::vector<std::string>& overrides, const std::string& source = "");

/// Every parameter with its origin, as a file that `load` reads back to the same config.
std::string to_yaml(const Config& config);

}  // namespace warpsim::config
