#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/trace/pattern.hpp"

namespace warpsim::trace {

struct Move {
  std::uint64_t from = 0, bytes = 0;
  std::uint64_t by = 0;  // modulo 2^64
};

/// Takes the global addresses of one launch to where a launch that repeats it has its buffers.
class Relocation {
 public:
  explicit Relocation(std::vector<Move> moves) : moves_(std::move(moves)) {
    std::ranges::sort(moves_, {}, &Move::from);
  }
  /// From the stored steps.
  explicit Relocation(const Pattern& pattern) : Relocation(moves_of(pattern)) {}

  std::uint64_t operator()(std::uint64_t stored) const {
    if (moves_.empty()) return stored;
    const auto after = std::ranges::upper_bound(moves_, stored, {}, &Move::from);
    return after != moves_.begin() && stored - after[-1].from < after[-1].bytes ? stored + after[-1].by
                                                                                : stored;
  }

  Pattern operator()(Pattern pattern) const {
    for (Buffer& buffer : pattern.buffers) {
      const std::uint64_t distance = (*this)(buffer.address) - buffer.address;
      buffer.address += distance;
      buffer.moved_by += distance;
    }
    return pattern;
  }

 private:
  static std::vector<Move> moves_of(const Pattern& pattern) {
    std::vector<Move> moves;
    for (const Buffer& buffer : pattern.buffers) {
      if (buffer.moved_by != 0)
        moves.push_back({buffer.address - buffer.moved_by, buffer.bytes, buffer.moved_by});
    }
    return moves;
  }

  std::vector<Move> moves_;
};

}  // namespace warpsim::trace
