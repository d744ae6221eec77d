#pragma once

#include <cstdint>

namespace warpsim::isa {

inline constexpr unsigned kDependenceCounters = 6;
inline constexpr std::uint8_t kNoCounter = 7;

/// The compiler's scheduling orders for one instruction. The hardware checks no register hazard itself.
struct ControlCode {
  std::uint8_t stall = 1;                   // cycles until the warp's next instruction may issue
  bool yield = false;                       // the warp may not issue in the very next cycle
  std::uint8_t write_counter = kNoCounter;  // held until the result is written
  std::uint8_t read_counter = kNoCounter;   // held until the sources are read
  std::uint8_t wait_mask = 0;               // counters that must be zero before issue
  std::uint8_t reuse = 0;                   // source slots to keep in the reuse cache

  /// From bits 105 to 125 of an instruction, shifted down to bit 0.
  static constexpr ControlCode unpack(std::uint32_t bits) {
    const auto field = [bits](unsigned at, unsigned width) {
      return static_cast<std::uint8_t>((bits >> at) & ((1U << width) - 1));
    };
    return {field(0, 4), field(4, 1) == 0, field(5, 3), field(8, 3), field(11, 6), field(17, 4)};
  }

  /// From the upper 64 bits of an instruction.
  static constexpr ControlCode decode(std::uint64_t upper_word) {
    return unpack(static_cast<std::uint32_t>(upper_word >> (105 - 64)));
  }

  constexpr std::uint32_t pack() const {
    return stall | (yield ? 0 : 1U << 4) | write_counter << 5 | read_counter << 8 | wait_mask << 11 |
           reuse << 17;
  }

  bool operator==(const ControlCode&) const = default;
};

}  // namespace warpsim::isa
