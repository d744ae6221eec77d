#include "tools/explore/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/report/kernel_names.hpp"
#include "sim/support/text.hpp"

namespace warpsim::explore {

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
