#pragma once

#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// The named barriers of an SM's blocks. A warp arrives as a whole, whichever of its lanes are active.
class Barriers {
 public:
  Barriers(WarpTable& table, const config::Sm& config)
      : table_(table), latency_(config.barrier_latency), deferral_(config.barrier_deferral) {}

  /// The warp executes a BAR with trace::barrier_argument `argument`, which reaches the barrier at `at`.
  void arrive(Warp& warp, std::uint32_t argument, bool waits, Cycle at, Cycle now);
  /// The warp has no instruction left, so barriers of the whole block no longer wait for it.
  void finish(Warp& warp, Cycle now);

 private:
  void release_if_full(NamedBarrier& barrier, const Block& block, Cycle now);

  WarpTable& table_;
  Cycle latency_, deferral_;
};

}  // namespace warpsim::sm
