// What tells that a launch repeats another one.
#pragma once

#include <cstdint>
#include <vector>

namespace warpsim::trace {

/// A stretch of global memory that a launch reaches, in whole lines. It shares no line with the launch's
/// other buffers, and no access reaches two of them.
struct Buffer {
  static constexpr std::uint64_t kLineBytes = 128;

  std::uint64_t address = 0, bytes = 0;
  std::uint64_t moved_by = 0;       // from where the stored steps have it, modulo 2^64
  std::uint64_t touched_bytes = 0;  // an upper bound, in whole lines
  bool is_written = false;

  bool operator==(const Buffer&) const = default;
};

/// Launches of one trace with the same hash have the same kernel and shape, and each of their warps takes the
/// same steps, at the same offsets in the buffers. Only where the buffers lie may differ.
struct Pattern {
  std::uint64_t hash = 0;       // 0 if unknown
  std::vector<Buffer> buffers;  // in the order of the first instruction that reaches each

  /// Tells apart the places where a pattern's buffers may lie.
  std::uint64_t placement() const;
  bool operator==(const Pattern&) const = default;
};

}  // namespace warpsim::trace
