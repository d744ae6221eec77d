// What `warpsim capture` tells the library in the captured program.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace warpsim::capture {

inline constexpr std::uint64_t kDefaultMaxBytes = std::uint64_t{8} << 30;

struct Settings {
  std::string folder;
  std::string cupti;  // the library to load, unless the program has its own
  std::string nvdisasm;
  std::string kernel;  // as in --kernel
  bool from_start = true;
  std::uint64_t skip = 0, count = ~std::uint64_t{0};
  std::uint64_t max_bytes = kDefaultMaxBytes;
  bool all_memory = false, reuse = true;

  std::vector<std::pair<std::string, std::string>> to_environment() const;
  /// Throws InputError if they are not there.
  static Settings from_environment();
};

}  // namespace warpsim::capture
