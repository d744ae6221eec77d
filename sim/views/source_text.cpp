#include "sim/views/source_text.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "sim/support/text.hpp"

namespace warpsim::views {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMostFileBytes = 16 << 20;
constexpr std::size_t kMostLineBytes = 300;
constexpr std::uint32_t kContext = 3;

bool is_source_file(const fs::path& path) {
  constexpr std::string_view kEndings[] = {".cu", ".cuh", ".h",   ".hh",  ".hpp", ".hxx",
                                           ".c",  ".cc",  ".cpp", ".cxx", ".inl", ".sass"};
  std::error_code error;
  return std::ranges::count(kEndings, to_lower(path.extension().string())) != 0 &&
         fs::is_regular_file(path, error) && fs::file_size(path, error) <= kMostFileBytes;
}

std::vector<std::string> read_lines(const fs::path& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line.size() > kMostLineBytes ? line.substr(0, kMostLineBytes) + "..." : line);
  }
  return lines;
}

}  // namespace

std::map<std::uint32_t, std::string> source_lines(const fs::path& path,
                                                  const std::set<std::uint32_t>& numbers,
                                                  std::span<const fs::path> folders) {
  std::vector<fs::path> places{path};
  for (const fs::path& folder : folders) places.push_back(folder / path.filename());
  const auto found = std::ranges::find_if(places, is_source_file);
  if (found == places.end() || numbers.empty()) return {};
  const std::vector<std::string> lines = read_lines(*found);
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
