#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/config/units.hpp"

namespace warpsim::config {

/// One key of a config, bound to its field in one Config.
struct Parameter {
  std::string key;
  std::variant<std::uint32_t*, std::uint64_t*, double*, bool*, std::string*, std::vector<Bytes>*> field;
  Unit unit = Unit::Number;
  double least = 0, most = 0;
  std::string description;
  std::vector<std::string> choices;  // of a text; any text if empty

  /// Throws InputError, naming the key and the range.
  void set(std::string_view text) const;
  /// With its unit, as `set` reads it.
  std::string text() const;
  std::string range() const;
};

/// Every key, in the order of the manual.
std::vector<Parameter> parameters(Config& config);

/// Throws InputError if values that are each in range cannot work together.
void check_consistent(const Config& config);

}  // namespace warpsim::config
