#pragma once

#include <cstdint>

#include "sim/memory/l1_cache.hpp"
#include "sim/sm/cluster_port.hpp"
#include "sim/sm/memory_operation.hpp"

namespace warpsim::sm {

class CompletionUnit;

/// Times mbarriers, flags and locks. A trace does not say how long a warp spun, only that an access waits for
/// the nth signal of a location, and which accesses signal it. A block counts the signals in its own shared
/// memory, and L2 those in global memory.
class SyncUnit {
 public:
  SyncUnit(const config::Config& config, const engine::Clock& clock, MemoryOperations& operations,
           memory::L1Cache& l1, ClusterPort& peers, CompletionUnit& completion)
      : config_(config),
        clock_(clock),
        operations_(operations),
        l1_(l1),
        peers_(peers),
        completion_(completion) {}

  /// Each wait that is not over yet becomes a part of the operation.
  void begin_waits(std::uint32_t number, Cycle now);
  void end_wait(std::uint32_t number, Cycle now);
  /// Gives the operation's signals.
  void signal(std::uint32_t number, Cycle now);
  /// A PeerSignal or PeerWatch for `block`, which is null if it has left.
  void receive(const engine::Message& message, Block* block, Cycle now);

 private:
  void signal_shared(Block& block, std::uint64_t offset, Cycle now);
  void end_shared_wait(SharedWaiter waiter, Cycle now);

  const config::Config& config_;
  const engine::Clock& clock_;
  MemoryOperations& operations_;
  memory::L1Cache& l1_;
  ClusterPort& peers_;
  CompletionUnit& completion_;
};

}  // namespace warpsim::sm
