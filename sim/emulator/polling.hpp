// Running polling loops, and recording each as one turn that waits for the signals before it.
#pragma once

#include <cstddef>
#include <unordered_map>

#include "sim/emulator/operation.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::emulator {

/// A word of memory at which warps wait for each other.
struct SyncLocation {
  u32 signals = 0;
  u32 awaited = 0;  // the signals that a wait which ends now depends on
  bool is_mbarrier = false;
};

struct SyncLocations {
  std::unordered_map<u64, SyncLocation> by_address;
  u64 lowest_polled = ~u64{0}, highest_polled = 0;
};

/// Call before each step in or after a polling loop. Drops a turn that changed nothing from the trace, and
/// parks the running lanes if the next would be the same. False if they were parked.
bool follow_polling(Warp& warp, const Operation& op);

/// Notes that the running instruction read `bytes` at `host`, so that a change there wakes its loop.
void watch(Warp& warp, const std::byte* host, unsigned bytes, u32 bits = ~0U);

/// Records that the running instruction needs the signals so far at the addresses of `lanes`.
void record_waits(Warp& warp, trace::Space space, LaneMask lanes, const WideLanes& addresses);

/// Records the running instruction's writes as signals. Plain stores count only where a warp has polled.
void record_signals(Warp& warp, const Operation& op, trace::Space space, LaneMask lanes,
                    const WideLanes& addresses);

/// Records one signal at an mbarrier. Its waits need only the signals up to the end of its latest phase.
void record_mbarrier_signal(Warp& warp, u64 address, bool ends_phase);

}  // namespace warpsim::emulator
