// A replacement policy decides what a cache keeps. Each is one file in sim/memory/policies/.
#pragma once

#include <cstdint>

#include "sim/memory/cache_access.hpp"
#include "sim/memory/cache_line.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/registry.hpp"

namespace warpsim::memory {

/// Where a line goes in its set's LRU stack. L2 also writes dirty lines back in that order.
enum class Recency : std::uint8_t { MostRecent, LeastRecent, Unchanged };

/// A full set, by way.
struct VictimChoice {
  std::uint64_t candidates;  // a mask, never empty, of the ways that await no fill and have no cache hint
  unsigned least_recent;     // of those
  unsigned ways;
  std::uint32_t first_position;
  std::uint32_t uses;  // counts the cache's moves to MostRecent, as a clock that is the same on every run
  const std::uint64_t* tags;
  const CacheLine* lines;

  std::uint32_t position(unsigned way) const { return first_position + way; }
  /// The address over 128.
  std::uint64_t line(unsigned way) const { return tags[way]; }
  bool is_dirty(unsigned way) const { return lines[way].is_dirty(); }
};

/// Each L1 and each slice of L2 has its own, which may keep state by position. As it stands, it is LRU.
class ReplacementPolicy {
 public:
  virtual ~ReplacementPolicy() = default;

  /// Whether an access that misses takes a line. If not, it bypasses the cache.
  virtual bool allocates(const CacheAccess& /*access*/) { return true; }
  /// Returns one of the candidates. Empty lines, and those with an evict-first hint, go without asking.
  virtual unsigned victim(const CacheAccess& /*access*/, const VictimChoice& choice) {
    return choice.least_recent;
  }
  /// The access has taken the line at `position`. Unchanged counts as MostRecent here.
  virtual Recency on_insert(const CacheAccess& /*access*/, std::uint32_t /*position*/) {
    return Recency::MostRecent;
  }
  /// The access has found its tag at `position`, though some of its sectors may be missing.
  virtual Recency on_hit(const CacheAccess& /*access*/, std::uint32_t /*position*/) {
    return Recency::MostRecent;
  }
};

using ReplacementPolicies = Registry<ReplacementPolicy, CacheInfo>;

}  // namespace warpsim::memory
