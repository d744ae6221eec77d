#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "sim/config/config.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// A sub-core's register banks, each with one read a cycle, and the reuse cache in front of them.
class RegisterBanks {
 public:
  explicit RegisterBanks(const config::RegisterFile& config)
      : banks_(config.banks), window_(config.read_window) {}

  /// Reads the sources of an instruction that issues at `now`. Returns by how many cycles they overrun their
  /// window, which holds back the whole sub-core.
  Cycle read(const DecodedInstruction& instruction, unsigned warp, Cycle now) {
    Cycle last_read = now;
    for (unsigned slot = 0; slot < isa::kSourceSlots; ++slot) {
      const SourceRead source = instruction.sources[slot];
      if (source.count == 0) continue;
      const auto name = static_cast<std::uint16_t>((warp + 1) << 8 | source.first);
      // Any read through a bank and slot replaces what the cache holds there.
      if (std::exchange(kept_[slot][source.bank], source.keep ? name : 0) == name) continue;
      for (unsigned bank = source.bank, left = source.count; left > 0; --left) {
        free_at_[bank] = std::max(free_at_[bank], now) + 1;
        last_read = std::max(last_read, free_at_[bank]);
        bank = bank + 1 == banks_ ? 0 : bank + 1;
      }
    }
    const Cycle deadline = now + std::max<Cycle>(window_, instruction.interval);
    return std::max(last_read, deadline) - deadline;
  }

 private:
  static constexpr unsigned kMaxBanks = 8;

  unsigned banks_, window_;
  std::array<std::array<std::uint16_t, kMaxBanks>, isa::kSourceSlots> kept_{};
  std::array<Cycle, kMaxBanks> free_at_{};
};

}  // namespace warpsim::sm
