// Reading YAML that may be anything: configs, sweeps and lessons.
#pragma once

#include <yaml-cpp/yaml.h>

#include <cstdint>
#include <string>

namespace warpsim::config {

inline constexpr std::uintmax_t kMaxYamlBytes = 1 << 20;

/// The one mapping that `text` holds. It is safe to walk: its aliases neither loop nor multiply it past a
/// limit. Throws InputError, which names `file` and the line, and gives `example` as a line that would do.
YAML::Node parse_mapping(const std::string& text, const std::string& file, std::string_view example);

}  // namespace warpsim::config
