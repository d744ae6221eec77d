#include "sim/report/numbers.hpp"

#include <fmt/core.h>

namespace warpsim::report {

std::string grouped(double value) {
  std::string digits = fmt::format("{:.0f}", value);
  const std::ptrdiff_t sign = digits.starts_with('-') ? 1 : 0;
  for (auto at = static_cast<std::ptrdiff_t>(digits.size()) - 3; at > sign; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string bytes_text(double bytes) {
  return bytes < 1e6 ? fmt::format("{:.1f} kB", bytes / 1e3) : fmt::format("{:.2f} MB", bytes / 1e6);
}

std::string time_text(double nanoseconds) {
  return nanoseconds < 1e6 ? fmt::format("{:.2f} us", nanoseconds / 1e3)
                           : fmt::format("{:.3f} ms", nanoseconds / 1e6);
}

}  // namespace warpsim::report
