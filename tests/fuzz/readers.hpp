// The readers that are fuzzed, each with files that it accepts.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "tests/fuzz/mutator.hpp"

namespace warpsim::fuzz {

struct Reader {
  std::string_view name;
  std::vector<Sample> (*samples)();
  /// Reads a sample's files, and uses what they hold as the command would. It may write more into the folder.
  void (*read)(const std::filesystem::path& folder);
};

std::vector<Reader> trace_readers();
std::vector<Reader> code_readers();
std::vector<Reader> text_readers();

inline std::filesystem::path source_path(const char* name) {
  return std::filesystem::path(WARPSIM_SOURCE_DIR) / name;
}
std::string contents(const std::filesystem::path& file);
Sample files_of(const std::filesystem::path& folder);

}  // namespace warpsim::fuzz
