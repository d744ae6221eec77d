// How ncu prints a metric's name and value for people.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpsim::validation {

/// The metric behind a label of the details page, such as "Elapsed Cycles". Any other name comes back as it
/// is.
std::string metric_behind(std::string_view label);

/// What a printed value shows of its file's decimal mark.
enum class DecimalMark : std::uint8_t {
  Unknown,
  Point,     // 1,234.5
  Comma,     // 1.234,5, or 31.643 for a metric that is always whole
  Doubtful,  // 1.234, which needs the rest of the file
};
DecimalMark decimal_mark(std::string_view metric, std::string_view value, std::string_view unit);

/// A value with its thousands separators, in base units: bytes, nanoseconds, and rates per second. Nothing if
/// it is no number.
std::optional<double> ncu_value(std::string_view value, std::string_view unit, bool decimal_comma);

}  // namespace warpsim::validation
