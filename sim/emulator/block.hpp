// A thread block's state.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "sim/emulator/polling.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::emulator {

inline constexpr unsigned kBlockBarriers = 16;

enum class BarrierReduction : u8 { Count, All, Any };

struct BlockBarrier {
  unsigned arrived_warps = 0;
  unsigned expected_warps = 0;  // 0 for all that have not exited
  BarrierReduction reduction = BarrierReduction::Count;
  unsigned votes_for = 0, votes_against = 0;
};

struct Block {
  u64 number = 0;  // x first
  trace::Dim3 position;
  unsigned seat = 0;  // among the blocks that the GPU holds at once
  std::vector<Warp> warps;
  unsigned live_warps = 0;
  std::vector<std::byte> shared;
  std::array<BlockBarrier, kBlockBarriers> barriers;
  SyncLocations locations;
  std::optional<trace::BlockRecorder> recorder;

  unsigned expected_warps(const BlockBarrier& barrier) const {
    return barrier.expected_warps != 0 ? barrier.expected_warps : live_warps;
  }

  /// Lets the warps at a barrier go on if it is full.
  void release_if_full(unsigned barrier);
};

}  // namespace warpsim::emulator
