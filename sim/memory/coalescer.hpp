// How the 32 addresses of a warp fall into lines and into banks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/memory/line.hpp"

namespace warpsim::memory {

inline constexpr unsigned kMaxBanks = 128;

/// Lane `i` of `lanes` touches `bytes` bytes at `base + offsets[i]`.
struct WarpAccess {
  std::uint32_t lanes;
  std::uint64_t base;
  const std::array<std::int64_t, 32>& offsets;
  unsigned bytes;

  std::uint64_t address(unsigned lane) const { return base + static_cast<std::uint64_t>(offsets[lane]); }
};

struct LineAccess {
  std::uint64_t line = 0;
  std::uint32_t words = 0;  // a mask
};

/// Appends the lines that an access touches. With `split_repeats`, as for atomics, lanes that hit one word go
/// into separate requests.
void coalesce(const WarpAccess& access, bool split_repeats, std::vector<LineAccess>& lines);

/// The requests of a copy that bypasses the L1. Each fills one line of shared memory, and each of its
/// sectors one aligned piece of that. Returns how many pieces the source's lines fill, each line counted
/// apart.
unsigned coalesce_copy(const WarpAccess& from, const WarpAccess& to, std::vector<LineAccess>& requests);

/// The cycles that the L1's tags take: the most of `lines` whose tags lie in one bank.
unsigned tag_wavefronts(std::span<const LineAccess> lines, unsigned banks);

enum class BankUse : std::uint8_t {
  Load,       // lanes share a word, and neighbours that all do so share a wavefront
  Store,      // lanes share a word
  Serialise,  // each lane takes its own turn at a word
  TrySwap,    // one lane in each bank is read and then written; the others fail, and their loop tries again
};

/// A wavefront is one cycle's use of the banks, in which each bank serves one word.
struct Wavefronts {
  std::uint8_t actual = 0;
  std::uint8_t least = 0;  // that this width needs without conflicts
};

Wavefronts bank_wavefronts(const WarpAccess& access, BankUse use, unsigned banks);

}  // namespace warpsim::memory
