#include "sim/views/source_text.hpp"

#include <algorithm>
#include <vector>

#include "sim/report/source_files.hpp"

namespace warpsim::views {
namespace fs = std::filesystem;

std::map<std::uint32_t, std::string> source_lines(const fs::path& path,
                                                  const std::set<std::uint32_t>& numbers,
                                                  std::span<const fs::path> folders) {
  constexpr std::uint32_t kContext = 3;
  if (numbers.empty()) return {};
  const std::vector<std::string> lines = report::read_source(path, folders);
  if (*numbers.rbegin() > lines.size()) return {};

  std::map<std::uint32_t, std::string> picked;
  for (const std::uint32_t number : numbers) {
    const std::uint32_t last = std::min<std::size_t>(number + kContext, lines.size());
    for (std::uint32_t near = std::max(number, kContext + 1) - kContext; near <= last; ++near)
      picked.try_emplace(near, lines[near - 1]);
  }
  return picked;
}

}  // namespace warpsim::views
