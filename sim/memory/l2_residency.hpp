#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/memory/slice_port.hpp"
#include "sim/memory/tag_array.hpp"

namespace warpsim::memory {

/// What the host does to the lines of an L2 slice: it sets ways aside for persisting lines, and its copies
/// and fills leave their data behind.
class L2Residency {
 public:
  L2Residency(const config::L2& config, const AddressDecoder& decoder, const SlicePort& port, TagArray& tags,
              metrics::Ledger& ledger)
      : config_(config), decoder_(decoder), port_(port), tags_(tags), ledger_(ledger) {}

  /// An H200 keeps one way's worth even with nothing set aside.
  void set_aside(unsigned ways) { tags_.limit_last(std::max(ways, 1U)); }
  void end_persistence() { tags_.age_persisting_lines(0); }

  /// Gives `victim` to another line. Persisting lines age each time that the slice has replaced its own size.
  void replace(CacheLine& victim, std::uint64_t address) {
    if (victim.rank == Rank::Normal && ++replaced_ == tags_.info().lines()) {
      replaced_ = 0;
      tags_.age_persisting_lines(config_.persisting_life);
    }
    tags_.assign(victim, address);
  }

  /// Takes this slice's lines of an InstallRead or InstallWritten.
  void install(const Message& range);

 private:
  void install_line(const Message& range, std::uint64_t address, const CachePlace& place);

  const config::L2& config_;
  const AddressDecoder& decoder_;
  const SlicePort& port_;
  TagArray& tags_;
  metrics::Ledger& ledger_;
  std::uint32_t replaced_ = 0;  // normal lines, since persisting ones last aged
};

}  // namespace warpsim::memory
