#pragma once

#include <cstdint>
#include <memory>

#include "sim/memory/address_mapping.hpp"

namespace warpsim::memory {

/// Applies the config's AddressMapping: the default one inline, and any other with a check of its results.
class AddressDecoder {
 public:
  explicit AddressDecoder(const config::Config& config);

  [[gnu::always_inline]] CachePlace cache_place(std::uint64_t line) const {
    if (other_) [[unlikely]]
      return other_cache_place(line);
    return hashed_.cache_place(line);
  }

  DramPlace dram_place(std::uint64_t line) const {
    if (other_) [[unlikely]]
      return other_dram_place(line);
    return hashed_.dram_place(line);
  }

  /// Calls `visit` with each of the `count` lines from `first` that belongs to `slice` of any partition.
  template <class Visit>
  void for_each_line_of(unsigned slice, std::uint64_t first, std::uint64_t count, Visit visit) const {
    // Only the default mapping has an inverse, which spares a look at the lines of other slices.
    const auto [begin, end] =
        other_ ? std::pair(first, first + count) : hashed_.indices_of(first, first + count - 1);
    for (std::uint64_t i = begin; i < end; ++i) {
      const std::uint64_t line = other_ ? i : hashed_.line_at(slice, i);
      if (line - first >= count) continue;
      if (const CachePlace place = cache_place(line); place.slice == slice) visit(line, place);
    }
  }

 private:
  CachePlace other_cache_place(std::uint64_t line) const;
  DramPlace other_dram_place(std::uint64_t line) const;

  const config::Config& config_;
  AddressMapping hashed_;
  std::unique_ptr<AddressMapping> other_;
};

}  // namespace warpsim::memory
