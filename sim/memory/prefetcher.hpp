// A prefetcher names lines to bring into a cache early. Each is one file in sim/memory/policies/.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/memory/cache_access.hpp"
#include "sim/support/registry.hpp"

namespace warpsim::memory {

enum class ReadOutcome : std::uint8_t {
  Hit,          // its sectors are in the cache, or their misses are outstanding
  PrefetchHit,  // likewise, and it is the first read of a line that the prefetcher brought
  Miss,
};

/// Each L1 and each slice of L2 has its own, which may keep state. As it stands, it prefetches nothing.
class Prefetcher {
 public:
  virtual ~Prefetcher() = default;

  /// Sees each read that looks up this cache, apart from its own, and appends to `lines` those to prefetch.
  /// The cache drops any that it has already, or has no MSHR for. A slice of L2 sees the reads of the lines
  /// whose home it is, and may name lines of any slice.
  virtual void on_read(const CacheAccess& /*read*/, ReadOutcome /*outcome*/,
                       std::vector<std::uint64_t>& /*lines*/) {}
};

using Prefetchers = Registry<Prefetcher, CacheInfo>;

}  // namespace warpsim::memory
