#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/engine/engine.hpp"
#include "sim/memory/topology.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// An SM's port to the network that joins the SMs of its GPC, over which the blocks of a cluster talk.
class ClusterPort {
 public:
  ClusterPort(const config::Gpc& config, const memory::Topology& topology, engine::Unit& sm,
              const engine::Clock& clock)
      : width_(config.peer_width),
        topology_(topology),
        far_latency_(config.far_peer_latency * topology.sm_period),
        sm_(sm),
        clock_(clock) {}

  engine::UnitId sm() const { return sm_.id(); }

  /// Sends `bytes` of data, after all that is on the port already. Returns the cycle in which the last has
  /// left.
  Cycle send(engine::UnitId to, engine::Message message, unsigned bytes, Cycle now) {
    post(to, message, std::max(clock_.time_of(now), port_.free_at()) + topology_.sm_to_sm);
    return occupy(bytes, now);
  }

  /// The same for a block of `from`'s cluster. `message.address` is an offset in its shared memory.
  Cycle send(const Block& from, unsigned rank, engine::Message message, unsigned bytes, Cycle now) {
    const engine::UnitId to = direct(from, rank, message);
    return send(to, message, bytes, now);
  }

  /// To every block of the cluster, over wires that carry no data.
  void broadcast(const Block& from, const engine::Message& message, Cycle now) {
    for (unsigned rank = 0; rank < from.kernel->cluster_blocks; ++rank) {
      engine::Message copy = message;
      const engine::UnitId to = direct(from, rank, copy);
      post(to, copy, clock_.time_of(now) + topology_.barrier_to_sm);
    }
  }

  /// Keeps the port busy with `bytes` and sends no message, since only the signal behind them is waited for.
  Cycle occupy(unsigned bytes, Cycle now) {
    port_.reserve(clock_.time_of(now), bytes * clock_.period() / width_);
    return clock_.cycle_at(port_.free_at());
  }

  static bool is_for(const Block& block, const engine::Message& message) {
    return block.resident_warps != 0 &&
           message.address - trace::shared_offset(message.address) == name(*block.kernel, block.number);
  }

 private:
  // A block's name takes the bits of a message's address above the offset. It includes the command, so that a
  // late message is not taken for one to the next kernel.
  static std::uint64_t name(const RunningKernel& kernel, std::uint64_t block) {
    return (kernel.command * trace::kMaxBlocks + block) << trace::kSharedOffsetBits;
  }

  engine::UnitId direct(const Block& from, unsigned rank, engine::Message& message) const {
    const RunningKernel& kernel = *from.kernel;
    const std::uint64_t block =
        kernel.launch->block_of(kernel.launch->cluster_of(from.number), rank % kernel.cluster_blocks);
    message.address |= name(kernel, block);
    return block == from.number ? sm_.id() : kernel.sm_of_block[block];
  }

  void post(engine::UnitId to, engine::Message message, Time reaches_pair) {
    message.at = reaches_pair + (to / 2 == sm_.id() / 2 ? 0 : far_latency_);
    message.sm = sm_.id();
    sm_.send(to, message);
  }

  std::uint64_t width_;
  const memory::Topology& topology_;
  Time far_latency_;
  engine::Unit& sm_;
  const engine::Clock& clock_;
  engine::Port port_;
};

}  // namespace warpsim::sm
