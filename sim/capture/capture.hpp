// Reading a capture: the folder that `warpsim capture` makes. docs/capture-format.md gives the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/capture/journal.hpp"
#include "sim/capture/store.hpp"
#include "sim/isa/cubin.hpp"

namespace warpsim::capture {

inline constexpr std::uint64_t kMaxParameterBytes = 1 << 15;

/// Whether `path` is a folder with a capture's files, or one of those files, however damaged.
bool recognises(const std::filesystem::path& path);
std::vector<std::filesystem::path> files_of(const std::filesystem::path& path);

std::string describe(const Miss& miss);
/// A sentence on each thing that was asked for and is not in the capture.
std::vector<std::string> gaps(const Journal& journal);

struct Capture {
  /// Throws InputError if the journal is damaged or has no launch. Stored bytes are checked as they are read.
  explicit Capture(const std::filesystem::path& path);

  isa::Cubin cubin(const Launch& launch) const;
  /// Reads all that is stored, without running anything. Throws InputError.
  void check_whole() const;

  std::filesystem::path folder;
  Journal journal;
  StoreReader store;
};

}  // namespace warpsim::capture
