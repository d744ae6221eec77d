#include "sim/emulator/cluster.hpp"

#include <utility>

namespace warpsim::emulator {

void Cluster::arrive(Warp& warp) {
  if (warp.cluster_arrivals != 0) return;  // other lanes of the warp have arrived for it
  warp.cluster_arrivals = phase + 1;
  ++arrived_warps;
  release_if_full();
}

void Cluster::wait(Warp& warp) const {
  if (std::exchange(warp.cluster_arrivals, 0) > phase) warp.stop_at(Warp::kClusterBarrier);
}

void Cluster::leave(const Warp& warp) {
  if (warp.cluster_arrivals > phase) --arrived_warps;
  --live_warps;
  release_if_full();
}

void Cluster::release_if_full() {
  if (arrived_warps == 0 || arrived_warps < live_warps) return;
  arrived_warps = 0;
  ++phase;
  for (Block& block : blocks) {
    for (Warp& warp : block.warps) {
      if (warp.waits_at == Warp::kClusterBarrier) warp.waits_at = Warp::kNoBarrier;
    }
  }
}

}  // namespace warpsim::emulator
