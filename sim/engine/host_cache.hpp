// Hints for the cache of the machine that runs the simulator. They change its speed, and no result.
#pragma once

#include <cstddef>

namespace warpsim::engine {

/// Asks the host to bring memory into its cache. Many such misses overlap, where loads would wait in turn.
inline void warm_host_cache(const void* start, std::size_t bytes = 1) {
  constexpr std::size_t kHostLine = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kHostLine)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  // Without a side effect, GCC drops a loop that does nothing else.
  asm volatile("");
}

}  // namespace warpsim::engine
