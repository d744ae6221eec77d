// What a trace records each time a warp issues an instruction.
#pragma once

#include <array>
#include <cstdint>

#include "sim/isa/instruction.hpp"
#include "sim/trace/texel_access.hpp"

namespace warpsim::trace {

using isa::LaneMask;

enum class Space : std::uint8_t {
  Global,
  Shared,    // offsets in the block's shared memory, or remote_address()
  Local,     // offsets in each thread's own local memory
  Constant,  // bank << 16 | offset
};

inline constexpr unsigned kSharedOffsetBits = 24;

/// A shared address in another block of the cluster. The block's own memory has plain offsets.
constexpr std::uint64_t remote_address(unsigned rank, std::uint64_t offset) {
  return offset | (std::uint64_t{rank} + 1) << kSharedOffsetBits;
}
constexpr bool is_remote(std::uint64_t shared_address) { return shared_address >> kSharedOffsetBits != 0; }
constexpr unsigned remote_rank(std::uint64_t shared_address) {
  return static_cast<unsigned>(shared_address >> kSharedOffsetBits) - 1;
}
constexpr std::uint32_t shared_offset(std::uint64_t shared_address) {
  return shared_address & ((1U << kSharedOffsetBits) - 1);
}

using LaneAddresses = std::array<std::uint64_t, isa::kWarpSize>;

/// The addresses that some lanes of one instruction touch in one space. The instruction gives the width.
struct Access {
  Space space = Space::Global;
  LaneMask lanes = 0;
  LaneAddresses addresses;  // ignored outside `lanes`
};

/// A generic access may touch global, shared and local memory at once, and a texture fetch has an access for
/// each of its taps.
inline constexpr unsigned kMaxAccesses = kMaxFilterSteps * kTapsPerStep;

/// Warps that wait for each other do so at a location: a flag, a lock, a counter or an mbarrier. Each write
/// that matters there is a signal, and a polling loop becomes one wait for the location's `count`th signal.
/// A shared location belongs to one block, and counts the signals of all the blocks of its cluster.
struct SyncEvent {
  Space space = Space::Global;
  std::uint64_t address = 0;
  std::uint32_t count = 0;  // 0 for a signal

  bool is_signal() const { return count == 0; }
  bool operator==(const SyncEvent&) const = default;
};

/// Global bytes of a tensor copy that lie inside the tensor: rows, repeated along up to four dimensions.
struct Box {
  struct Extent {
    std::uint32_t count = 1;
    std::uint64_t stride = 0;  // in bytes

    bool operator==(const Extent&) const = default;
  };

  static constexpr std::uint64_t kMaxBytes = 1 << 20;

  std::uint64_t address = 0;
  std::uint32_t row_bytes = 0;
  std::array<Extent, 4> extents{};  // the fastest first

  std::uint32_t rows() const {
    return extents[0].count * extents[1].count * extents[2].count * extents[3].count;
  }
  std::uint64_t row_address(std::uint32_t row) const {
    std::uint64_t result = address;
    for (const Extent& extent : extents) {
      result += row % extent.count * extent.stride;
      row /= extent.count;
    }
    return result;
  }
  bool operator==(const Box&) const = default;
};

/// The argument of a BAR whose operands are registers. `threads` is 0 for the whole block.
constexpr std::uint32_t barrier_argument(unsigned barrier, unsigned threads) {
  return barrier | threads << 4;
}

}  // namespace warpsim::trace
