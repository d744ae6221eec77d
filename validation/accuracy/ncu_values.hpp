// How ncu prints a metric's name and value for people.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpsim::validation {

/// The metric behind a label of the details page, such as "Elapsed Cycles". Any other name comes back as it
/// is.
std::string metric_behind(std::string_view label);

/// Whether a value can only have been printed with a decimal comma, as 1.234,5 is.
bool has_decimal_comma(std::string_view value);

/// A value with its thousands separators, in base units: bytes, nanoseconds, and so much a second. Nothing if
/// it is no number.
std::optional<double> ncu_value(std::string_view value, std::string_view unit, bool decimal_comma);

}  // namespace warpsim::validation
