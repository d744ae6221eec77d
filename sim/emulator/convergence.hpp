// Independent thread scheduling: which of a warp's lanes run together, and where the others wait.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

inline constexpr unsigned kConvergenceBarriers = 16;

/// Some bits of a word of memory, as a polling loop last saw them.
struct Watch {
  const std::byte* word = nullptr;
  u32 seen = 0, bits = ~0U;

  bool changed() const;
};

enum class PathState : u8 {
  Ready,
  Yielded,
  Polling,      // until a watched word changes
  AtBarrier,    // BSYNC
  AtWarpSync,   // WARPSYNC
  AtExclusive,  // WARPSYNC.EXCLUSIVE, after which lanes with different masks run apart
};

/// Lanes that share a PC and are not running.
struct Path {
  u32 pc = 0;
  LaneMask lanes = 0;
  PathState state = PathState::Ready;
  u8 barrier = 0;        // of BSYNC
  LaneMask awaited = 0;  // by WARPSYNC
  std::vector<Watch> watches;
};

class Convergence {
 public:
  u32 pc = 0;           // of the running lanes' next instruction
  LaneMask active = 0;  // the running lanes; none if all must wait
  LaneMask alive = 0;
  /// Each lane has its own copy of each barrier's members, which lets recursion save and restore them.
  std::array<Lanes, kConvergenceBarriers> members{};

  void start(LaneMask lanes);
  const std::vector<Path>& paths() const { return paths_; }

  /// Sends some of the running lanes to `target`.
  void branch(LaneMask lanes, u32 target) {
    if (lanes == active) {
      pc = target;
    } else {
      diverge(lanes, target);
    }
  }
  /// Sends each of some running lanes to a target of its own.
  void branch(LaneMask lanes, const Lanes& targets);
  void exit(LaneMask lanes);

  void open_barrier(unsigned barrier, LaneMask lanes);
  void leave_barrier(unsigned barrier, LaneMask lanes);
  void wait_at_barrier(unsigned barrier, LaneMask lanes);
  /// Each lane waits until those in its mask have reached a WARPSYNC too.
  void synchronise(LaneMask lanes, const Lanes& masks, bool exclusive);

  /// Lets the other lanes run, even those that wait for the running ones at a barrier.
  void yield();
  /// Yields until one of `watches` changes.
  void park(std::vector<Watch> watches);

  /// Finds lanes to run if none is running. False if all must wait.
  bool resume();

 private:
  void diverge(LaneMask lanes, u32 target);
  void suspend(Path path);
  LaneMask lanes_in(PathState state) const;
  LaneMask barrier_members(unsigned barrier, LaneMask lanes) const;
  bool release_barrier(bool forced);
  void release_warp_syncs();
  bool select();

  std::vector<Path> paths_;  // oldest first
  bool stuck_ = false;       // only a change in memory can make a path ready
};

}  // namespace warpsim::emulator
