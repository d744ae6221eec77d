#include "sim/emulator/convergence.hpp"

#include <algorithm>
#include <cstring>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

bool is_awake(const Path& path) {
  return path.state == PathState::Polling && std::ranges::any_of(path.watches, &Watch::changed);
}

}  // namespace

bool Watch::changed() const {
  u32 now = 0;
  std::memcpy(&now, word, sizeof now);
  return ((now ^ seen) & bits) != 0;
}

void Convergence::start(LaneMask lanes) {
  pc = 0;
  active = alive = lanes;
  paths_.clear();
  stuck_ = false;
}

void Convergence::diverge(LaneMask lanes, u32 target) {
  if (lanes != 0 && target != pc) suspend({.pc = target, .lanes = lanes});
}

void Convergence::branch(LaneMask lanes, const Lanes& targets) {
  while (lanes != 0) {
    const u32 target = targets[std::bit_width(lanes) - 1];
    const LaneMask group = lanes & lanes_where([&](unsigned lane) { return targets[lane] == target; });
    branch(group, target);
    lanes &= ~group;
  }
}

void Convergence::exit(LaneMask lanes) {
  alive &= ~lanes;
  active &= ~lanes;
}

void Convergence::open_barrier(unsigned barrier, LaneMask lanes) {
  Lanes& copies = members[barrier];
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    copies[lane] = pick(has_lane(lanes, lane), lanes, copies[lane]);
}

void Convergence::leave_barrier(unsigned barrier, LaneMask lanes) {
  for (const unsigned lane : SetBits(barrier_members(barrier, lanes))) members[barrier][lane] &= ~lanes;
}

LaneMask Convergence::barrier_members(unsigned barrier, LaneMask lanes) const {
  LaneMask all = lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    all |= members[barrier][lane] & spread(has_lane(lanes, lane));
  return all & alive;
}

void Convergence::wait_at_barrier(unsigned barrier, LaneMask lanes) {
  if (lanes == alive || (lanes == active && barrier_members(barrier, lanes) == lanes)) return;
  suspend({.pc = pc, .lanes = lanes, .state = PathState::AtBarrier, .barrier = static_cast<u8>(barrier)});
}

void Convergence::synchronise(LaneMask lanes, const Lanes& masks, bool exclusive) {
  if (lanes == alive && !exclusive) return;
  while (lanes != 0) {
    const LaneMask mask = masks[std::bit_width(lanes) - 1];
    const LaneMask group = lanes & lanes_where([&](unsigned lane) { return masks[lane] == mask; });
    suspend({.pc = pc,
             .lanes = group,
             .state = exclusive ? PathState::AtExclusive : PathState::AtWarpSync,
             .awaited = mask});
    lanes &= ~group;
  }
}

void Convergence::yield() {
  if (!paths_.empty()) suspend({.pc = pc, .lanes = active, .state = PathState::Yielded});
}

void Convergence::park(std::vector<Watch> watches) {
  suspend({.pc = pc, .lanes = active, .state = PathState::Polling, .watches = std::move(watches)});
}

void Convergence::suspend(Path path) {
  active &= ~path.lanes;
  paths_.push_back(std::move(path));
}

LaneMask Convergence::lanes_in(PathState state) const {
  LaneMask lanes = 0;
  for (const Path& path : paths_) lanes |= path.state == state ? path.lanes : 0;
  return lanes;
}

/// Opens the latest barrier whose members have all arrived, exited or yielded.
bool Convergence::release_barrier(bool forced) {
  const LaneMask excused = lanes_in(PathState::Yielded) | lanes_in(PathState::Polling);
  for (std::size_t index = paths_.size(); index-- > 0;) {
    if (paths_[index].state != PathState::AtBarrier) continue;
    const unsigned barrier = paths_[index].barrier;
    const LaneMask expected = barrier_members(barrier, paths_[index].lanes);
    LaneMask arrived = 0;
    for (const Path& path : paths_) {
      const bool here = path.state == PathState::AtBarrier && path.barrier == barrier;
      if (here && barrier_members(barrier, path.lanes) == expected) arrived |= path.lanes;
    }
    if (!forced && (expected & ~arrived & ~excused) != 0) continue;
    if (arrived != expected) leave_barrier(barrier, arrived);
    for (Path& path : paths_) {
      if ((path.lanes & arrived) != 0) path.state = PathState::Ready;
    }
    return true;
  }
  return false;
}

void Convergence::release_warp_syncs() {
  const LaneMask arrived = lanes_in(PathState::AtWarpSync) | lanes_in(PathState::AtExclusive);
  if (arrived == 0) return;
  LaneMask released = 0;
  for (const Path& path : paths_) {
    if ((path.lanes & arrived) == 0) continue;
    LaneMask agreeing = 0;
    for (const Path& other : paths_) {
      if ((other.lanes & arrived) != 0 && ((other.awaited ^ path.awaited) & alive) == 0)
        agreeing |= other.lanes;
    }
    if ((path.awaited & alive & ~agreeing) == 0) released |= path.lanes;
  }
  for (Path& path : paths_) {
    if ((path.lanes & released) == 0) continue;
    if (path.state == PathState::AtWarpSync) path.awaited = 0;
    path.state = PathState::Ready;
  }
}

/// Runs the newest ready path, or else the one that yielded first, with all others that are ready at its PC.
bool Convergence::select() {
  const Path* chosen = nullptr;
  for (const Path& path : paths_) {
    if (path.state == PathState::Ready) chosen = &path;
  }
  if (chosen == nullptr) {
    const auto found = std::ranges::find_if(
        paths_, [](const Path& path) { return path.state == PathState::Yielded || is_awake(path); });
    if (found == paths_.end()) return false;
    chosen = &*found;
  }
  pc = chosen->pc;
  const PathState state = chosen->state;
  const LaneMask exclusive_mask = chosen->awaited;
  std::erase_if(paths_, [&](const Path& path) {
    const bool joins = path.pc == pc && path.state == state && path.awaited == exclusive_mask;
    if (joins) active |= path.lanes;
    return joins;
  });
  return true;
}

bool Convergence::resume() {
  if (active != 0) return true;
  if (stuck_ && std::ranges::none_of(paths_, is_awake)) return false;
  while (release_barrier(false)) {
  }
  release_warp_syncs();
  // Lanes at a barrier go on without those that wait for them at a WARPSYNC.
  stuck_ = !select() && !(release_barrier(true) && select());
  return !stuck_;
}

}  // namespace warpsim::emulator
