#include "sim/sm/cluster_barrier.hpp"

#include <algorithm>

namespace warpsim::sm {
namespace {

constexpr std::uint32_t kEveryPhase = ~0U;

ClusterPhases::Member& cluster_member(const Warp& warp) {
  return warp.block->cluster.members[warp.place.index_in_block];
}

bool may_pass(const Warp& warp) {
  const Block& block = *warp.block;
  return std::ranges::min(std::span(block.cluster.phases).first(block.kernel->cluster_blocks)) >=
         cluster_member(warp).phase;
}

}  // namespace

void ClusterBarrier::arrive(Warp& warp, Cycle now) {
  // Diverged lanes arrive in several groups, which count as one.
  if (std::exchange(cluster_member(warp).has_arrived, true)) return;
  ClusterPhases& cluster = warp.block->cluster;
  if (std::exchange(cluster_member(warp).phase, cluster.own + 1) <= cluster.own) ++cluster.arrived;
  announce_if_full(*warp.block, now);
}

void ClusterBarrier::wait(Warp& warp, Cycle now) {
  cluster_member(warp).has_arrived = false;
  if (may_pass(warp)) return;
  warp.hold.begin_at_barrier(Hold::kClusterBarrier, now);
  warp.block->cluster.waiting.push_back(&warp);
}

void ClusterBarrier::leave(Warp& warp, Cycle now) {
  ClusterPhases& cluster = warp.block->cluster;
  if (cluster_member(warp).phase > cluster.own) --cluster.arrived;
  announce_if_full(*warp.block, now);
}

void ClusterBarrier::announce_if_full(Block& block, Cycle now) {
  ClusterPhases& cluster = block.cluster;
  if (cluster.arrived < block.resident_warps) return;
  cluster.arrived = 0;
  port_.broadcast(block,
                  {.token = block.kernel->launch->rank_of(block.number),
                   .value = block.resident_warps == 0 ? kEveryPhase : ++cluster.own,
                   .kind = engine::MessageKind::ClusterArrive},
                  now);
}

void ClusterBarrier::receive(Block& block, const engine::Message& message, Cycle now) {
  block.cluster.phases[message.token] = message.value;
  std::erase_if(block.cluster.waiting, [&](Warp* warp) {
    if (!may_pass(*warp)) return false;
    table_.resume(*warp, now, now);
    return true;
  });
}

}  // namespace warpsim::sm
