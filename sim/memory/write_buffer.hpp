#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/memory/sm_port.hpp"

namespace warpsim::memory {

/// The L1's write-through path. It holds writes of partial sectors for a while, so that later writes to their
/// lines can combine with them, and counts the writes that L2 has yet to acknowledge.
class WriteBuffer {
 public:
  WriteBuffer(const config::L1& config, SmPort& port) : config_(config), port_(port) {}

  void retune(Time period) { combining_time_ = config_.combining_time * period; }

  bool has_room() const {
    return outstanding_ < config_.max_writes && outstanding_sectors_ < config_.max_write_sectors;
  }
  unsigned outstanding() const { return outstanding_; }
  bool has_outstanding(unsigned kernel) const { return outstanding_by_kernel_[kernel] != 0; }
  /// Writes are numbered as they come, and an Acknowledge's token is that number.
  std::uint32_t next_number() const { return next_number_; }

  /// Takes a Write or Reduce, whose `value` marks its words.
  void add(Message write, bool may_combine, Time now);
  void acknowledge(const Message& write) {
    --outstanding_;
    --outstanding_by_kernel_[write.kernel];
    outstanding_sectors_ -= sector_count(write.sectors);
  }

  /// When the oldest write that it holds must leave, or kNever.
  Time deadline() const { return held_.empty() ? kNever : held_.front().at; }
  /// Sends the writes that it holds whose deadlines are no later than `until`.
  void flush(Time until, Time now) {
    while (!held_.empty() && deadline() <= until) release(held_.begin(), now);
  }

 private:
  void release(std::vector<Message>::iterator write, Time now);
  void transmit(const Message& write, Time now);

  const config::L1& config_;
  SmPort& port_;
  std::vector<Message> held_;  // oldest first; `at` is here the deadline of each
  Time combining_time_ = 0;
  unsigned outstanding_ = 0;
  unsigned outstanding_sectors_ = 0;  // of the writes that have left
  std::uint32_t next_number_ = 0;
  std::array<std::uint32_t, metrics::kMaxConcurrentKernels> outstanding_by_kernel_{};
};

}  // namespace warpsim::memory
