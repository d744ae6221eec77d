#pragma once

#include <string>
#include <vector>

namespace warpsim::explore {

inline constexpr std::size_t kMaxPoints = 100'000;

/// Values that a sweep gives to a key, or to several keys at once.
struct Axis {
  std::string name;  // the keys, joined by '+'
  std::vector<std::string> keys, values;
};

/// Each item is a value, a range such as 8..64:8 or 1MiB..64MiB:x2, "all" for a key with choices, or several
/// of those with commas between. Throws InputError.
Axis make_axis(std::string_view keys, const std::vector<std::string>& items);

/// From KEY=ITEMS, as --set gives it.
Axis parse_axis(const std::string& setting);

}  // namespace warpsim::explore
