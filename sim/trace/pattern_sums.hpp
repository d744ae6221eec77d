#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/trace/program.hpp"

namespace warpsim::trace {

/// One reference to global memory.
struct Touch {
  std::uint32_t site = 0;  // numbers the instruction, and in a small grid also the plane
  bool writes = false;
  std::uint64_t weight = 0;  // a hash of the warp's steps up to here
  std::uint64_t base = 0, first = 0, last = 0;
  std::uint64_t lines = 0;
};

/// Works out a launch's Pattern as its warps are recorded, in any order. Where the buffers begin is known
/// only at the end, so each instruction sums its addresses with random weights, and the start of its buffer
/// is then taken out of that sum.
class PatternSums {
 public:
  void add(const Touch& touch) {
    if (touch.site >= sites_.size()) [[unlikely]]
      sites_.resize(touch.site + 1);
    sites_[touch.site].add(
        {touch.weight * touch.base, touch.weight, touch.first, touch.last, touch.lines, touch.writes});
  }
  /// The hash of all of a warp's steps but their global addresses.
  void add_warp(std::uint64_t hash) { warps_ += hash; }
  void add(const PatternSums& others);

  Pattern pattern_of(const Launch& launch) const;

 private:
  struct Site {
    std::uint64_t weighted_bases = 0, weights = 0;
    std::uint64_t first = ~std::uint64_t{0}, last = 0;
    std::uint64_t lines = 0;
    bool writes = false;

    void add(const Site& other) {
      weighted_bases += other.weighted_bases;
      weights += other.weights;
      first = std::min(first, other.first);
      last = std::max(last, other.last);
      lines += other.lines;
      writes |= other.writes;
    }
  };

  /// The sums of the sites that share a buffer, for each buffer.
  std::vector<Site> by_buffer() const;

  std::vector<Site> sites_;
  std::uint64_t warps_ = 0;
};

}  // namespace warpsim::trace
