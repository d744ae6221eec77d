#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

namespace warpsim::views {

/// These lines of a source file and a few around them, by number. Empty if `report::read_source` does not
/// find the file, or it is too short for them.
std::map<std::uint32_t, std::string> source_lines(const std::filesystem::path& path,
                                                  const std::set<std::uint32_t>& numbers,
                                                  std::span<const std::filesystem::path> folders);

}  // namespace warpsim::views
