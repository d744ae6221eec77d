// Finding and reading the source files that a trace names.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace warpsim::report {

/// Where to look for the sources of `input`, a trace or a program, if they have moved.
std::vector<std::filesystem::path> source_folders_near(const std::filesystem::path& input);

/// The lines of the file at `path`, or else of one with its name in `folders`; none if there is neither.
/// A trace may come from a stranger and name any file, so only those that are named like source code are
/// read.
std::vector<std::string> read_source(const std::filesystem::path& path,
                                     std::span<const std::filesystem::path> folders);

}  // namespace warpsim::report
