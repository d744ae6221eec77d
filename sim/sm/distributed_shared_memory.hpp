#pragma once

#include <cstdint>

#include "sim/sm/cluster_port.hpp"
#include "sim/sm/memory_operation.hpp"
#include "sim/sm/shared_banks.hpp"

namespace warpsim::sm {

/// Sends an SM's accesses to the shared memory of other blocks of a cluster, its peers, and serves theirs.
class DistributedSharedMemory {
 public:
  DistributedSharedMemory(ClusterPort& peers, SharedBanks& banks) : peers_(peers), banks_(banks) {}

  /// Each reply becomes a part of the operation. Returns until when its data holds up the load/store unit.
  Cycle send(MemoryOperation& operation, std::uint32_t number, Cycle now);
  /// A PeerRead or PeerWrite.
  void serve(const engine::Message& request, Cycle now);

 private:
  ClusterPort& peers_;
  SharedBanks& banks_;
};

}  // namespace warpsim::sm
