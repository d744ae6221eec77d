#include "tools/explore/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "sim/report/kernel_names.hpp"
#include "sim/report/numbers.hpp"
#include "sim/support/text.hpp"

namespace warpsim::explore {
namespace {

std::string scaled(double value, const std::array<std::string_view, 4>& units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 1000 && unit + 1 < units.size(); ++unit) value /= 1000;
  return fmt::format("{:.{}f} {}", value, unit == 0 ? 0 : 2, units[unit]);
}

}  // namespace

std::string shown(double value, Format format) {
  switch (format) {
    case Format::Count: return report::grouped(value);
    case Format::Number:
      return std::abs(value) >= 100 ? report::grouped(value) : fmt::format("{:.2f}", value);
    case Format::Percent: return fmt::format("{:.1f}%", value);
    case Format::Bytes: return scaled(value, {"B", "kB", "MB", "GB"});
    case Format::Nanoseconds: break;
  }
  return scaled(value, {"ns", "us", "ms", "s"});
}

std::string_view format_name(Format format) {
  constexpr std::array kNames{"count", "number", "percent", "bytes", "nanoseconds"};
  return kNames.at(static_cast<std::size_t>(format));
}

std::string bar(double share) {
  std::string marks(std::lround(30 * std::clamp(share, 0.0, 1.0)), '#');
  return marks;
}

std::string counted(double count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return fmt::format("{} {}", report::grouped(count), several.empty() ? fmt::format("{}s", one) : several);
}

std::string kernel_label(std::string_view kernel) {
  constexpr std::size_t kWidth = 60;
  return report::function_name(report::brief_name(kernel), kWidth);
}

std::string table(std::string_view alignment, const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += fmt::format(fmt::runtime(alignment[i] == 'l' ? "  {:<{}}" : "  {:>{}}"), printable(row[i]),
                          std::max<std::size_t>(widths[i], 1));
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace warpsim::explore
