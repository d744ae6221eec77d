// An address mapping gives each line its place in L2 and in DRAM. Each is one file in sim/memory/policies/.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "sim/config/config.hpp"
#include "sim/memory/line.hpp"
#include "sim/support/registry.hpp"

namespace warpsim::memory {

struct CachePlace {
  unsigned home;        // the partition that owns the line; the others may hold a copy
  unsigned slice;       // within each partition
  std::uint64_t index;  // numbers the lines of that slice, of all homes, without gaps; it is hashed to a set
};

struct DramPlace {
  unsigned channel, bank;
  std::uint64_t row;  // differs between the rows of a bank
};

/// One serves the whole GPU, from several threads, so it keeps no changing state. As it stands, it hashes, so
/// that no stride falls on only a few slices, channels or banks. A subclass may replace either half.
class AddressMapping {
 public:
  explicit AddressMapping(const config::Config& config)
      : partitions_(config.l2.partitions),
        slices_per_partition_(config.l2.slices / partitions_),
        by_partition_(partitions_),
        by_slice_(slices_per_partition_),
        by_channel_(config.dram.channels),
        by_bank_(config.dram.banks),
        channel_shift_(std::countr_zero(config.dram.interleave / kLineBytes)),
        row_shift_(std::countr_zero(config.dram.row_size / kLineBytes)) {}
  virtual ~AddressMapping() = default;

  [[gnu::always_inline]] virtual CachePlace cache_place(std::uint64_t line) const {
    const Interleave::Place partition = by_partition_(line / (kGroupsInPiece * kLinesInGroup));
    const std::uint64_t group = (line >> 1 & 1) | (line >> 2 & 6), member = (line & 1) | (line >> 1 & 2);
    const Interleave::Place slice = by_slice_(partition.round * kGroupsInPiece + group);
    return {partition.index, slice.index,
            (slice.round * partitions_ + partition.index) * kLinesInGroup + member};
  }

  virtual DramPlace dram_place(std::uint64_t line) const {
    const Interleave::Place channel = by_channel_(line >> channel_shift_);
    const std::uint64_t row =
        (channel.round << channel_shift_ | (line & ((1U << channel_shift_) - 1))) >> row_shift_;
    return {channel.index, by_bank_(row).index, row};
  }

  // These two invert the hash of this class, and not that of a subclass.
  /// The line that has `index` in a slice.
  std::uint64_t line_at(unsigned slice, std::uint64_t index) const;
  /// The indices that the lines from `first` to `last` can have in a slice: the least, and one past the most.
  std::pair<std::uint64_t, std::uint64_t> indices_of(std::uint64_t first, std::uint64_t last) const;

 private:
  // On Hopper the partition changes every 4 KiB, and address bits 8, 10 and 11 put each such piece into eight
  // slices (Wang et al.). Neighbouring pieces use the same eight in their own partitions.
  static constexpr unsigned kGroupsInPiece = 8, kLinesInGroup = 4;

  unsigned partitions_, slices_per_partition_;
  Interleave by_partition_, by_slice_, by_channel_, by_bank_;
  unsigned channel_shift_, row_shift_;
};

using AddressMappings = Registry<AddressMapping, config::Config>;

}  // namespace warpsim::memory
