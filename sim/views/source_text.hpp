#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

namespace warpsim::views {

/// These lines of a source file and a few around them, by number. Empty if the file is neither at `path` nor
/// in one of `folders`, or is too short for them. A trace may come from a stranger and name any file, so
/// only those that are named like source code are read.
std::map<std::uint32_t, std::string> source_lines(const std::filesystem::path& path,
                                                  const std::set<std::uint32_t>& numbers,
                                                  std::span<const std::filesystem::path> folders);

}  // namespace warpsim::views
