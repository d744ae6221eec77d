#pragma once

#include "sim/sm/cluster_port.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// The barrier of a whole cluster. A block counts its own warps, and tells every block when all have arrived.
class ClusterBarrier {
 public:
  ClusterBarrier(WarpTable& table, ClusterPort& port) : table_(table), port_(port) {}

  void arrive(Warp& warp, Cycle now);
  /// Holds the warp until every block has come to the phase at which it last arrived.
  static void wait(Warp& warp, Cycle now);
  /// The warp has left the SM, and counts as arrived from now on.
  void leave(Warp& warp, Cycle now);
  /// A ClusterArrive for this block.
  void receive(Block& block, const engine::Message& message, Cycle now);

 private:
  void announce_if_full(Block& block, Cycle now);

  WarpTable& table_;
  ClusterPort& port_;
};

}  // namespace warpsim::sm
