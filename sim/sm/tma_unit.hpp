#pragma once

#include <cstdint>
#include <vector>

#include "sim/memory/l1_cache.hpp"
#include "sim/sm/cluster_port.hpp"
#include "sim/sm/memory_operation.hpp"

namespace warpsim::sm {

/// The Tensor Memory Accelerator. It takes bulk and tensor copies in order, reads a tensor's map unless it
/// has it, and sends a request for each line that bypasses the L1.
class TmaUnit {
 public:
  /// Set in the requester's number for the read of a tensor map.
  static constexpr std::uint32_t kMapRead = 1U << 30;

  TmaUnit(const config::Tma& config, MemoryOperations& operations, memory::L1Cache& l1, ClusterPort& peers,
          const engine::Clock& clock)
      : config_(config), operations_(operations), l1_(l1), peers_(peers), clock_(clock) {}

  /// Fills in what the warp's next instruction, one of this unit's, will move.
  static void describe(MemoryOperation& operation, const trace::StepDetail& detail);

  bool has_room() const { return queue_.size() < config_.queue; }
  void accept(std::uint32_t number, Cycle now) { queue_.push({now + config_.latency, number}); }
  void map_arrived(std::uint32_t number);
  /// Books the time for writing `bytes` into shared memory, which holds back this SM's own later copies.
  void take_in(std::uint64_t bytes, Cycle now) {
    intake_.reserve(clock_.time_of(now), bytes * clock_.period() / config_.width);
  }

  bool is_idle() const { return queue_.empty(); }
  /// kNever while it waits for a reply or an acknowledgement.
  Cycle wake() const {
    return queue_.empty() || is_blocked_ ? kNever : std::max(free_at_, queue_.front().ready_at);
  }
  /// Takes the next step of the oldest copy. Returns that operation once all its requests are sent.
  std::uint32_t step(Cycle now);

 private:
  struct Queued {
    Cycle ready_at;
    std::uint32_t operation;
  };

  struct Map {
    std::uint64_t line;
    std::uint32_t reader;  // the operation that fetches it, or kNoOperation once it is here
  };

  bool has_map(std::uint32_t number, Cycle now);
  bool send_line(std::uint32_t number, Cycle now);
  void deliver(const MemoryOperation& operation, std::uint8_t sectors, Cycle now);
  void occupy(MemoryOperation& operation, Cycle now, Cycle until);

  const config::Tma& config_;
  MemoryOperations& operations_;
  memory::L1Cache& l1_;
  ClusterPort& peers_;
  const engine::Clock& clock_;
  engine::Fifo<Queued> queue_;
  engine::Port intake_;
  Cycle free_at_ = 0;
  bool is_blocked_ = false;
  std::vector<Map> maps_;  // oldest first
};

}  // namespace warpsim::sm
