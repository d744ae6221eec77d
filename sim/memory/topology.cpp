#include "sim/memory/topology.hpp"

#include <algorithm>

namespace warpsim::memory {

Topology::Topology(const config::Config& config)
    : sms(config.sm.count),
      gpcs(std::min(config.gpc.count, sms)),
      partitions(config.l2.partitions),
      slices_per_partition(config.l2.slices / partitions),
      channels(config.dram.channels),
      sm_period(engine::period_of(config.clocks.sm)),
      l2_period(engine::period_of(config.clocks.l2)),
      sm_to_gpc(config.gpc.latency * l2_period),
      gpc_to_slice(config.crossbar.latency * l2_period),
      through_slice(config.l2.latency * l2_period),
      between_partitions(config.crossbar.partition_latency * l2_period),
      slice_to_channel(engine::from_seconds(config.dram.latency / 2)),
      scheduler_to_sm(config.launch.block_latency * sm_period),
      sm_to_sm(config.gpc.peer_latency * sm_period),
      barrier_to_sm(config.gpc.barrier_latency * sm_period),
      shares_partition_links(partitions > 1 && slices_per_partition > config.crossbar.partition_links) {
  // SMs come in pairs, where there are enough for that.
  const unsigned together = sms < 2 * gpcs ? 1 : 2;
  for (unsigned sm = 0; sm < sms; ++sm) gpc_by_sm_.push_back(sm / together % gpcs);
  std::ranges::sort(gpc_by_sm_);
}

Time Topology::look_ahead() const {
  const Time crossing = shares_partition_links ? after_partition_link() : between_partitions;
  return std::min(
      {sm_to_gpc, gpc_to_slice, crossing, slice_to_channel, scheduler_to_sm, sm_to_sm, barrier_to_sm});
}

}  // namespace warpsim::memory
