#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/memory/l1_cache.hpp"
#include "sim/sm/distributed_shared_memory.hpp"
#include "sim/sm/fence_unit.hpp"
#include "sim/sm/latency_queue.hpp"
#include "sim/sm/memory_queues.hpp"
#include "sim/sm/tma_unit.hpp"

namespace warpsim::sm {

/// The one pipeline that shared memory and the L1 have in common. It takes an instruction from the queues,
/// looks its lines up in the L1, and spends a cycle on each of its wavefronts of data. A load that misses has
/// those only when its lines have come.
///
/// While a load waits for an MSHR or for a place in the LatencyQueue, instructions for shared memory pass it.
/// While a store cannot leave, or the SM's port to the crossbar is backed up, nothing does.
class LoadStoreUnit {
 public:
  /// The units that it passes work on to.
  struct Neighbours {
    WarpTable& table;
    MemoryOperations& operations;
    SharedBanks& banks;
    memory::L1Cache& l1;
    DistributedSharedMemory& remote;
    FenceUnit& fences;
    TmaUnit& tma;
    CompletionUnit& completion;
  };

  LoadStoreUnit(const config::Config& config, const engine::Clock& clock, const Neighbours& neighbours)
      : config_(config),
        clock_(clock),
        to_(neighbours),
        queues_(config.sm),
        waiting_(config.sm.load_store.waiting_loads) {}

  /// Queues an operation that has just issued. Returns the earliest cycle in which it could start, or kNever.
  [[gnu::always_inline]] Cycle accept(std::uint32_t number, Cycle now) {
    const MemoryOperation& operation = to_.operations[number];
    const DecodedInstruction& instruction = *operation.instruction;
    Warp& warp = *operation.warp;
    const bool is_global = instruction.gate == kGlobalQueueGate;
    warp.outstanding.begin();
    warp.scoreboard.raise(instruction.scoreboard.write_counter,
                          is_global || instruction.memory.is_mbarrier());
    warp.scoreboard.raise(instruction.scoreboard.read_counter, is_global);
    if (is_copy(instruction.action)) warp.copies.add(number);
    if (holds_warp(instruction.action)) warp.hold.begin(metrics::Stall::Membar, now);

    const unsigned sub_core = warp.place.sub_core;
    if (queues_.push(sub_core, is_global, number, now))
      to_.table.sub_cores()[sub_core].scheduler.close(instruction.gate, now, kNever);
    return is_global && !takes_global() ? kNever : std::max({now + 1, free_at_, queues_.free_at(sub_core)});
  }

  [[gnu::always_inline]] void step(Cycle now) {
    if (is_stalled() && send_lines(stalled_, now)) stalled_ = kNoOperation;
    if (queues_.empty() || free_at_ > now || is_stopped()) return;
    if (const std::uint32_t number = queues_.pop(now, takes_global()); number != kNoOperation)
      start(number, now);
  }

  /// From the arrival of a line until a load has its result, if nothing holds that up.
  void set_fill_latency(Cycle latency) { fill_latency_ = latency; }
  /// A line that the operation waits for has come.
  void receive_line(std::uint32_t number, Cycle now);

  /// Sends a barrier's release through the data banks, behind the accesses so far. Returns when it starts.
  Cycle pass_release(Cycle now) {
    free_at_ = std::max(free_at_, now) + config_.sm.barrier_wavefronts;
    return data_stage_.reserve(now, config_.sm.barrier_wavefronts);
  }

  /// When it could next start an instruction, or kNever if that needs a reply first.
  Cycle next_start() const {
    if (queues_.empty() || is_stopped()) return kNever;
    return queues_.first_free(free_at_, takes_global());
  }
  /// Whether an instruction has lines left that the L1 could not take.
  bool is_stalled() const { return stalled_ != kNoOperation; }

  void warm_host_cache(std::uint32_t count) { queues_.warm_host_cache(to_.operations, count); }

 private:
  bool takes_global() const { return !is_stalled() && waiting_.has_room(); }
  bool is_stopped() const { return is_stalled() && to_.operations[stalled_].writes; }
  unsigned interval_of(const DecodedInstruction& instruction) const {
    return instruction.action == Action::Shuffle ? 1 : config_.sm.load_store.interval;
  }
  unsigned latency_of(const MemoryOperation& operation) const;
  void start(std::uint32_t number, Cycle now);
  unsigned transfer_time(const MemoryOperation& operation, unsigned lines) const;
  void take_operands(MemoryOperation& operation, Cycle start, Cycle now);
  Cycle go_through(MemoryOperation& operation, Cycle now);
  Cycle use_banks(MemoryOperation& operation, Cycle latency, Cycle now);
  bool send_lines(std::uint32_t number, Cycle now);

  const config::Config& config_;
  const engine::Clock& clock_;
  Neighbours to_;
  MemoryQueues queues_;
  LatencyQueue waiting_;
  Cycle free_at_ = 0;  // to start an instruction
  Cycle fill_latency_ = 0;
  engine::Port data_stage_;
  std::uint32_t stalled_ = kNoOperation;
};

}  // namespace warpsim::sm
