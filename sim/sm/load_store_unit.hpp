#pragma once

#include <cstdint>
#include <vector>

#include "sim/engine/containers.hpp"
#include "sim/memory/l1_cache.hpp"
#include "sim/sm/shared_banks.hpp"
#include "sim/sm/tma_unit.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// Takes memory instructions from each sub-core's two queues, in turn, through one pipeline that shared
/// memory and the L1 have in common. It stops while the SM's port is backed up or a store cannot leave. While
/// a load has no room for its misses, instructions for shared memory pass it.
class LoadStoreUnit {
 public:
  LoadStoreUnit(const config::Config& config, const memory::Topology& topology, WarpTable& table,
                engine::Unit& sm, const engine::Clock& clock, metrics::Ledger& ledger, ClusterPort& peers);

  /// For a new kernel on an idle SM, whose clock is already set.
  void configure(std::uint64_t carveout);

  /// The warp issues its next instruction, which is one for this unit.
  void accept(Warp& warp, const trace::StepDetail& detail, Cycle now);
  /// A Reply, Acknowledge or WatchEnded.
  void receive(const engine::Message& message, Cycle now);
  /// A PeerRead, PeerWrite, PeerReply or PeerFill.
  void receive_from_peer(const engine::Message& message, Cycle now);
  /// A PeerSignal or PeerWatch for `block`, which is null if it has left.
  void receive_sync(const engine::Message& message, Block* block, Cycle now);

  void prefetch_for(std::span<const engine::Message> messages);

  SharedBanks& banks() { return banks_; }
  Cycle wake() const { return wake_; }
  void step(Cycle now);
  bool is_at_rest() const { return l1_.is_at_rest(); }
  bool has_writes_in_flight(unsigned kernel) const { return l1_.has_writes_in_flight(kernel); }

 private:
  struct Queued {
    Cycle issued_at;
    std::uint32_t operation;
  };

  struct SubCoreQueues {
    engine::Fifo<Queued> shared, global;
    Cycle free_at = 0;
  };

  struct Arrival {
    Cycle at;
    engine::Message reply;
  };

  struct Fence {
    std::uint32_t operation, first_later_write, writes_left;
  };

  // sim/sm/load_store_requests.cpp: what an instruction asks for.
  void describe(MemoryOperation& operation, const trace::StepDetail& detail);
  void add_shared(MemoryOperation& operation, const trace::AccessView& access);
  void add_global(MemoryOperation& operation, const trace::AccessView& access);
  void split_by_destination(MemoryOperation& operation, const trace::StepDetail& detail);

  // sim/sm/load_store_peers.cpp: distributed shared memory.
  static bool add_peers(MemoryOperation& operation, const trace::AccessView& access);
  void send_to_peers(std::uint32_t number, Cycle now);

  bool is_stopped() const { return stalled_ != kNoOperation && operations_[stalled_].writes; }
  unsigned latency_of(const MemoryOperation& operation) const;
  void start_next(Cycle now);
  void start(std::uint32_t number, Cycle now);
  bool send_lines(std::uint32_t number, Cycle now);
  void read_line(MemoryOperation& operation, const memory::LineAccess& line,
                 const memory::L1Cache::Client& client);
  void await_earlier_writes(std::uint32_t number, Cycle now);
  void all_sent(std::uint32_t number, Cycle now);
  void step_tma(Cycle now);
  void plan(Cycle now);
  void acknowledge(const engine::Message& message, Cycle now);

  // sim/sm/load_store_completion.cpp: waits, signals and results.
  void begin_waits(std::uint32_t number, Cycle now);
  void end_wait(std::uint32_t number, Cycle now);
  void signal(std::uint32_t number, Cycle now);
  void signal_shared(Block& block, std::uint64_t offset, Cycle now);
  void end_shared_wait(SharedWaiter waiter, Cycle now);
  void finish_part(std::uint32_t number, Cycle at, Cycle now);
  void retire_copies(Warp& warp, Cycle now);
  void complete(std::uint32_t number, Cycle now);

  const config::Config& config_;
  WarpTable& table_;
  engine::Unit& sm_;
  const engine::Clock& clock_;
  ClusterPort& peers_;
  memory::L1Cache l1_;
  Cycle fill_latency_ = 0;  // from a reply to its result
  std::uint64_t first_local_warp_ = 0;

  Cycle wake_ = kNever;
  Cycle pipeline_free_at_ = 0;
  SharedBanks banks_;
  std::uint32_t stalled_ = kNoOperation;  // has lines left that the L1 cannot take yet
  unsigned queued_ = 0;
  std::vector<SubCoreQueues> queues_;
  std::size_t last_served_;
  MemoryOperations operations_;
  engine::Port reply_port_;
  Time reply_sector_time_ = 0;
  engine::Fifo<Arrival> arrivals_;
  std::vector<Fence> fences_;
  bool has_unfenced_writes_ = false;
  TmaUnit tma_;
};

}  // namespace warpsim::sm
