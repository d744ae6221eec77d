// A resident thread block, and what its warps share.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/memory/sync_locations.hpp"
#include "sim/sm/running_kernel.hpp"

namespace warpsim::sm {

struct Warp;

inline constexpr unsigned kMaxWarpsPerBlock = config::kMaxThreadsPerBlock / isa::kWarpSize;

struct NamedBarrier {
  unsigned arrived = 0;   // warps
  unsigned expected = 0;  // 0 for all that still run
  Cycle last_arrival = 0;
  std::vector<Warp*> waiting;
};

/// Where a block stands at its cluster's barrier. A phase ends each time that all of its warps have arrived.
struct ClusterPhases {
  struct Member {
    std::uint32_t phase = 0;   // the one that ends with this warp's latest arrival
    bool has_arrived = false;  // and has not waited since
  };

  std::uint32_t own = 0;  // phases that this block has ended
  unsigned arrived = 0;   // warps, in its next phase
  /// By rank: the phases that each block of the cluster has ended, as of its latest message to this one.
  std::array<std::uint32_t, trace::kMaxClusterBlocks> phases{};
  std::array<Member, kMaxWarpsPerBlock> members;
  std::vector<Warp*> waiting;
};

/// Four warps that run wgmma together.
struct Warpgroup {
  static constexpr unsigned kWarps = 4;

  struct Member {
    Warp* warp = nullptr;
    std::uint32_t mmas = 0, commits = 0;  // issued
    std::uint32_t awaited_commit = 0;     // counted from 1
    std::uint16_t stall_after_wait = 0;
  };

  std::array<Member, kWarps> members;
  std::uint32_t finished_commits = 0;
  Cycle results_at = 0;  // of the last commit that finished
};

/// A memory operation, on this or another SM, that waits at a location in shared memory.
struct SharedWaiter {
  std::uint32_t operation;
  engine::UnitId sm;
};

inline constexpr unsigned kNamedBarriers = 16;

struct Block {
  const RunningKernel* kernel = nullptr;
  std::uint32_t number = 0;
  unsigned running_warps = 0;   // with instructions left
  unsigned resident_warps = 0;  // draining ones too
  std::uint16_t barriers_in_use = 0;
  bool has_triggered = false;  // its dependent launches
  std::array<NamedBarrier, kNamedBarriers> barriers;
  memory::SyncLocations<SharedWaiter> sync;
  std::vector<Cycle> swapped_at;  // by word of shared memory, for SwapLoops
  ClusterPhases cluster;
  std::array<Warpgroup, kMaxWarpsPerBlock / Warpgroup::kWarps> warpgroups;
};

}  // namespace warpsim::sm
