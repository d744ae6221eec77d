#pragma once

#include <cstdint>

#include "sim/memory/mshrs.hpp"
#include "sim/memory/slice_port.hpp"
#include "sim/memory/tag_array.hpp"

namespace warpsim::memory {

/// Writes an L2 slice's dirty lines to DRAM: on eviction, and early when a set has too many of them.
class WriteBackUnit {
 public:
  /// The token of a read that must come before a write-back. Its `value` is the sectors to write.
  static constexpr std::uint32_t kReadBeforeWrite = ~0U;

  WriteBackUnit(const config::L2& config, TagArray& tags, Mshrs<Message>& mshrs, SlicePort& port)
      : config_(config), tags_(tags), mshrs_(mshrs), port_(port) {}

  bool has_room() const { return outstanding_ < config_.max_writes; }
  bool is_idle() const { return outstanding_ == 0; }
  void acknowledge() { --outstanding_; }

  /// A write or atomic, whose `value` marks its words, changes `line`.
  void mark_dirty(CacheLine& line, const Message& write, Time now);
  void write_back(CacheLine& line, std::uint8_t kernel, Time now);
  void write_to_dram(std::uint64_t address, std::uint8_t sectors, std::uint8_t kernel, Time now);

 private:
  const config::L2& config_;
  TagArray& tags_;
  Mshrs<Message>& mshrs_;
  SlicePort& port_;
  unsigned outstanding_ = 0;
};

}  // namespace warpsim::memory
