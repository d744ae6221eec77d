// What a trace records each time a warp issues an instruction.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/instruction.hpp"

namespace warpsim::trace {

using isa::LaneMask;

enum class Space : std::uint8_t {
  Global,
  Shared,    // offsets in the block's shared memory
  Local,     // offsets in each thread's own local memory
  Constant,  // bank << 16 | offset
};

using LaneAddresses = std::array<std::uint64_t, isa::kWarpSize>;

/// The addresses that some lanes of one instruction touch in one space. The instruction gives the width.
struct Access {
  Space space = Space::Global;
  LaneMask lanes = 0;
  LaneAddresses addresses;  // ignored outside `lanes`
};

/// A generic access may touch global, shared and local memory at once.
inline constexpr unsigned kMaxAccesses = 3;

/// Warps that wait for each other do so at a location: a flag, a lock, a counter or an mbarrier. Each write
/// that matters there is a signal, and a polling loop becomes one wait for the location's `count`th signal.
/// Shared locations belong to the block.
struct SyncEvent {
  Space space = Space::Global;
  std::uint64_t address = 0;
  std::uint32_t count = 0;  // 0 for a signal

  bool is_signal() const { return count == 0; }
  bool operator==(const SyncEvent&) const = default;
};

/// The argument of a BAR whose operands are registers. `threads` is 0 for the whole block.
constexpr std::uint32_t barrier_argument(unsigned barrier, unsigned threads) {
  return barrier | threads << 4;
}

}  // namespace warpsim::trace
