#include "sim/config/units.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <vector>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::config {
namespace {

struct Suffix {
  Unit unit;
  std::string_view text;
  double factor;
  bool printed = true;
};

constexpr double kKi = 1024;

// Largest first within a unit. An empty suffix allows a bare number.
constexpr Suffix kSuffixes[] = {
    {Unit::Number, "", 1},
    {Unit::Clock, "cycles", 1},
    {Unit::Clock, "cycle", 1, false},
    {Unit::Clock, "", 1, false},
    {Unit::Size, "GiB", kKi* kKi* kKi},
    {Unit::Size, "MiB", kKi* kKi},
    {Unit::Size, "KiB", kKi},
    {Unit::Size, "B", 1},
    {Unit::Size, "GB", kKi* kKi* kKi, false},
    {Unit::Size, "MB", kKi* kKi, false},
    {Unit::Size, "KB", kKi, false},
    {Unit::Size, "bytes", 1, false},
    {Unit::Size, "", 1, false},
    {Unit::Frequency, "MHz", 1e6},
    {Unit::Frequency, "GHz", 1e9, false},
    {Unit::Time, "ns", 1e-9},
    {Unit::Time, "ms", 1e-3, false},
    {Unit::Time, "us", 1e-6, false},
    {Unit::Time, "µs", 1e-6, false},
    {Unit::Time, "ps", 1e-12, false},
    {Unit::Bandwidth, "GB/s", 1e9},
    {Unit::Bandwidth, "TB/s", 1e12, false},
    {Unit::Bandwidth, "MB/s", 1e6, false},
};

}  // namespace

double parse_quantity(std::string_view text, Unit unit) {
  const std::string copy(trim(text));
  char* end = nullptr;
  const double number = std::strtod(copy.c_str(), &end);
  if (end == copy.c_str() || !std::isfinite(number)) throw InputError("'{}' is not a number", copy);
  if (*end == ',')
    throw InputError("'{}' has a comma; write no thousands separator, and a point for decimals", copy);

  // Text pasted from a data sheet has a space that does not break.
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  const std::string_view rest = trim(end);
  const std::string given = to_lower(rest.substr(rest.starts_with(kNoBreakSpace) ? kNoBreakSpace.size() : 0));
  std::vector<std::string_view> known;
  for (const Suffix& suffix : kSuffixes) {
    if (suffix.unit != unit) continue;
    // Twelve digits, so that 1.98 GHz and 1980 MHz are the same number.
    if (to_lower(suffix.text) == given)
      return std::strtod(fmt::format("{:.12g}", number * suffix.factor).c_str(), nullptr);
    if (!suffix.text.empty()) known.push_back(suffix.text);
  }
  if (known.empty()) throw InputError("'{}' is not a plain number", copy);
  throw InputError("'{}' needs one of the units {}", copy, fmt::join(known, ", "));
}

std::optional<double> parse_factor(std::string_view text) {
  const std::string word = to_lower(trim(text));
  char* end = nullptr;
  const double factor = std::strtod(word.c_str(), &end);
  if (end == word.c_str() || trim(end) != "x" || !std::isfinite(factor)) return std::nullopt;
  return factor;
}

std::string format_quantity(double value, Unit unit) {
  for (const Suffix& suffix : kSuffixes) {
    if (suffix.unit != unit || !suffix.printed) continue;
    const double number = value / suffix.factor;
    if (unit == Unit::Size && suffix.factor > 1 && (number == 0 || number != std::floor(number))) continue;
    return fmt::format("{:.12g}{}{}", number, suffix.text.empty() ? "" : " ", suffix.text);
  }
  return {};
}

}  // namespace warpsim::config
