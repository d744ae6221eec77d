#pragma once

#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// The named barriers of an SM's blocks. A warp arrives once all of its live lanes have.
class Barriers {
 public:
  Barriers(WarpTable& table, Cycle latency) : table_(table), latency_(latency) {}

  /// `lanes` execute a BAR with trace::barrier_argument `argument`, which reaches the barrier at `at`.
  void arrive(Warp& warp, isa::LaneMask lanes, std::uint32_t argument, bool waits, Cycle at, Cycle now);
  void exit(Warp& warp, isa::LaneMask lanes, Cycle now);
  /// The warp has no instruction left, so barriers of the whole block no longer wait for it.
  void finish(Warp& warp, Cycle now);

 private:
  void arrive_if_whole(Warp& warp, Cycle at, Cycle now);
  void release_if_full(NamedBarrier& barrier, const Block& block, Cycle now);

  WarpTable& table_;
  Cycle latency_;
};

}  // namespace warpsim::sm
