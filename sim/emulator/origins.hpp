// Follows each value of a running launch back to the parameters and the memory that it comes from. That shows
// what steers the launch: what decides its paths, its lane masks and its addresses.
#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "sim/emulator/grid.hpp"
#include "sim/emulator/value_origins.hpp"

namespace warpsim::emulator {

/// Origins only ever get added, so threads can share a set in any order.
class OriginSet {
 public:
  Origins get() const { return bits_.load(std::memory_order_relaxed); }
  void add(Origins more) {
    if ((more & ~get()) != 0) bits_.fetch_or(more, std::memory_order_relaxed);
  }

 private:
  std::atomic<Origins> bits_ = 0;
};

/// The global memory that one instruction reaches.
struct Site {
  std::atomic<u64> first = ~u64{0}, end = 0;
  OriginSet pointers;  // that its addresses come from
  OriginSet loaded, stored;
  std::atomic<bool> is_fixed = false;  // some address comes from no pointer
};

/// All that is learnt of a launch.
struct Steering {
  std::vector<u64> pointers;        // the values that the bits stand for
  std::vector<Origins> parameters;  // by pair of words
  std::vector<OriginSet> is_read;   // by byte of the parameters
  std::vector<Site> sites;          // two for each PC, as a tensor copy also reads its map
  OriginSet origins;                // of all that steers
  /// For each pointer, those that steer something together with it.
  std::array<OriginSet, kFollowedPointers> partners;
};

class OriginTracker {
 public:
  /// For a grid whose constants are in place. Its parameters start at `parameter_base` of `bank`.
  OriginTracker(const Grid& grid, const Allocation& bank, u32 parameter_base);

  /// Runs the operation at `pc`, whose guard holds in `lanes`.
  void step(Warp& warp, u32 pc, LaneMask lanes);
  const Steering& steering() const { return steering_; }

 private:
  enum class Kind : u8 {
    kEachLane,
    kAcrossLanes,
    kGroupProduct,
    kConstant,
    kAccess,
    kBulk,
    kTensor,
    kUnknown
  };

  struct Rule {
    Kind kind = Kind::kEachLane;
    isa::AccessKind access = isa::AccessKind::None;
    u8 bytes = 0, bank = 0;
    std::vector<u16> steering, flowing;  // what it reads
    std::vector<ConstantUse> constants;
    bool constants_steer = false;
  };

  static Rule rule_for(const isa::Instruction& instruction, const Operation& op, const Dataflow& flow);
  void steer(Origins origins);
  Origins read_launch_bank(u64 offset, u64 bytes);
  Origins load_constants(const Warp& warp, const Operation& op, u64 bytes, LaneMask lanes);
  /// Gives the origins of what the running instruction has loaded.
  Origins follow_accesses(const Grid& grid, u32 pc, Origins address, Origins data);
  void follow_copy(const Grid& grid, u32 pc, Origins address);
  Origins load(const ReachedRange& range, Site& site, Origins address);
  void store(const ReachedRange& range, Site& site, Origins address, Origins data);

  const Code& code_;
  Allocation bank_;
  u32 parameter_base_;
  std::vector<Rule> rules_;
  Steering steering_;
  // By word, for all blocks and threads together, which can only make a value seem to have more origins.
  std::vector<OriginSet> shared_, local_;
  OriginSet any_shared_;
};

}  // namespace warpsim::emulator
