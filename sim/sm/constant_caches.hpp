#pragma once

#include <cstdint>

#include "sim/config/config.hpp"
#include "sim/sm/read_only_cache.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// An SM's two constant caches, one for operands and one for LDC, and the larger one behind both.
class ConstantCaches {
 public:
  /// `memory_latency` is that of a miss in all of them.
  ConstantCaches(const config::ConstantCache& config, Cycle memory_latency)
      : operands_(config.size / kLineBytes),
        loads_(config.size / kLineBytes),
        backing_(config.backing_size / kBackingLineBytes),
        miss_latency_(config.miss_latency),
        memory_latency_(memory_latency) {}

  void warm_host_cache() const { operands_.warm_host_cache(); }

  // When the constant at `address`, bank << 16 | offset, is in the cache.
  Cycle operand_ready_at(const RunningKernel& kernel, std::uint64_t address, Cycle now) {
    return ready_at(operands_, kernel, address, now);
  }
  Cycle load_ready_at(const RunningKernel& kernel, std::uint64_t address, Cycle now) {
    return ready_at(loads_, kernel, address, now);
  }

 private:
  static constexpr unsigned kLineBytes = 64;
  static constexpr unsigned kBackingLineBytes = 256;
  static constexpr unsigned kBankBytes = 1 << 16;

  Cycle ready_at(ReadOnlyCache& cache, const RunningKernel& kernel, std::uint64_t address, Cycle now) {
    // Every launch has constants of its own.
    const std::uint64_t full = std::uint64_t{kernel.command} << 38 | address;
    return cache.ready_at(full / kLineBytes, [&] {
      if (address < kBankBytes) return now + miss_latency_;
      const Cycle behind = backing_.ready_at(full / kBackingLineBytes, [&] { return now + memory_latency_; });
      return std::max(now, behind) + miss_latency_;
    });
  }

  ReadOnlyCache operands_, loads_, backing_;
  Cycle miss_latency_, memory_latency_;
};

}  // namespace warpsim::sm
