#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "sim/config/config.hpp"
#include "sim/sm/warp.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::sm {

/// Reads a sub-core's source operands from the register banks, each of which gives one a cycle, and from the
/// reuse cache in front of them. Since Volta it has no queues: the reads of an instruction get a fixed window
/// of cycles, and bank conflicts beyond that stall the sub-core (Huerta et al.).
class OperandCollector {
 public:
  explicit OperandCollector(const config::RegisterFile& config)
      : banks_(config.banks), window_(config.read_window) {}

  /// Reads the sources of an instruction that issues at `now`. Returns by how many cycles they overrun their
  /// window, which holds back the whole sub-core.
  Cycle read(const DecodedInstruction& instruction, unsigned warp, Cycle now) {
    // No branch here depends on the instruction, since the host could not predict it.
    std::uint64_t reads = 0;  // a byte for each bank
    for (unsigned slot = 0; slot < isa::kSourceSlots; ++slot) {
      const SourceRead source = instruction.sources[slot];
      const auto name = static_cast<std::uint16_t>((warp + 1) << 8 | source.first);
      // Any read through a bank and slot replaces what the cache holds there.
      std::uint16_t& kept = kept_[slot][source.count == 0 ? kMaxBanks : source.bank];
      const bool misses = std::exchange(kept, source.keep ? name : 0) != name;
      reads += kSpread[banks_ - 1][source.bank][source.count] * (misses ? 1 : 0);
    }
    Cycle last_read = now;
    for (unsigned bank = 0; bank < banks_; ++bank, reads >>= 8) {
      free_at_[bank] = std::max(free_at_[bank], now) + (reads & 0xff);
      last_read = std::max(last_read, free_at_[bank] * ((reads & 0xff) != 0 ? 1 : 0));
    }
    const Cycle deadline = now + std::max<Cycle>(window_, instruction.interval);
    return std::max(last_read, deadline) - deadline;
  }

  /// Puts off the outstanding reads, while a wgmma has the banks.
  void give_way(Cycle cycles) {
    for (Cycle& free_at : free_at_) free_at += cycles;
  }

 private:
  static constexpr unsigned kMaxBanks = 8, kMaxRegisters = 16;

  /// By the number of banks, the first bank and the count of consecutive registers: the reads of each bank.
  static constexpr auto kSpread = [] {
    std::array<std::array<std::array<std::uint64_t, kMaxRegisters + 1>, kMaxBanks>, kMaxBanks> spread{};
    for (unsigned banks = 1; banks <= kMaxBanks; ++banks) {
      for (unsigned first = 0; first < banks; ++first) {
        auto& by_count = spread[banks - 1][first];
        for (unsigned i = 0; i < kMaxRegisters; ++i)
          by_count[i + 1] = by_count[i] + bit((first + i) % banks * 8);
      }
    }
    return spread;
  }();

  unsigned banks_, window_;
  /// The reuse cache, by slot and bank. The last "bank" takes the operands that are not registers.
  std::array<std::array<std::uint16_t, kMaxBanks + 1>, isa::kSourceSlots> kept_{};
  std::array<Cycle, kMaxBanks> free_at_{};
};

}  // namespace warpsim::sm
