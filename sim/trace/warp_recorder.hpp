#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/support/hash.hpp"
#include "sim/trace/cache_policy.hpp"
#include "sim/trace/encoding.hpp"
#include "sim/trace/pattern_sums.hpp"
#include "sim/trace/shape.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::trace {

class ShapeTable;

/// Encodes the steps of one warp.
class WarpRecorder {
 public:
  WarpRecorder(std::span<const Payload> payloads, ShapeTable& shapes, PatternSums& sums)
      : payloads_(payloads), shapes_(&shapes), sums_(&sums) {}

  /// The warp issued instruction `pc` with the lanes `active`, and its guard held in `executed`.
  /// Instructions whose opcode has an isa::AccessKind, and line hints, give their accesses, leaving out those
  /// with no lanes:
  /// - a copy (LDGSTS, UBLKCP) gives its source, then its destination;
  /// - LDSM and STSM give the lanes that supply row addresses;
  /// - UBLKCP, UBLKRED and UBLKPF give the start of each range in one lane, and its bytes as the argument;
  /// - a tensor copy gives the map's address and then the tile's in one lane, the tile's bytes as the
  ///   argument, and its boxes. UTMAPF has no tile's address, and UTMACCTL only the map;
  /// - a texture or surface instruction gives each tap, and a TexelAccess as the argument.
  void step(std::uint32_t pc, LaneMask active, LaneMask executed, std::span<const Access> accesses = {}) {
    if (pc != state_.next_pc || active != state_.active || state_.room == 0) start_run(pc, active);
    ++bytes_[state_.run_header];
    --state_.room;
    state_.next_pc = pc + 1;
    const Payload payload = payloads_[pc];
    if (payload.guarded) put_guard(executed);
    if (payload.accesses) put_accesses(pc, accesses);
  }

  /// A value that the next step's timing depends on: barrier_argument(), NANOSLEEP's time, a bulk copy's
  /// size.
  void argument(std::uint32_t value);
  /// Of the next step, which accesses memory.
  void policy(CachePolicy policy) { policy_ = policy; }
  /// Some of the global bytes of the next step, a tensor copy.
  void box(const Box& box);
  /// The next step, a memory instruction, signals when it takes effect.
  void signal(Space space, std::uint64_t address) { put_sync({space, address, 0}); }
  /// The next step, a memory instruction, completes only once the location has had `count` signals (1 or
  /// more).
  void wait(Space space, std::uint64_t address, std::uint32_t count) { put_sync({space, address, count}); }

  /// Remembers this point, in place of any earlier one. Steps after it stay in memory until `unmark`.
  void mark() {
    unmark();
    mark_ = Mark{state_, bytes_.size()};
  }
  /// Drops the steps since the mark, such as a turn of a polling loop that changed nothing. The mark stays.
  void rewind();
  void unmark() {
    mark_.reset();
    if (!touches_.empty()) hand_in_touches();
  }

 private:
  friend class BlockRecorder;

  struct State {
    std::uint32_t next_pc = 0;
    LaneMask active = isa::kAllLanes;
    LaneMask listed_guard = 0;
    std::uint32_t room = 0;  // steps that the open run can still take
    std::size_t run_header = 0;
    std::uint64_t box_address = 0;
    std::uint32_t argument = 0;
    Hash hash;  // of the steps so far, without their global addresses
    BasePredictor bases;
  };
  struct Mark {
    State state;
    std::size_t size;
  };

  void start_run(std::uint32_t pc, LaneMask active);
  void put_guard(LaneMask executed);
  void put_accesses(std::uint32_t pc, std::span<const Access> accesses);
  void put_sync(const SyncEvent& event);
  void add_to_pattern(Touch touch, bool is_note);
  void hand_in_touches();
  void finish();
  std::size_t settled_size() const { return mark_ ? 0 : bytes_.size(); }
  void move_settled_to(std::string& segment);

  std::span<const Payload> payloads_;
  ShapeTable* shapes_;
  PatternSums* sums_;
  std::uint32_t plane_ = 0, planes_ = 1;  // of the grid, each of which has buffers of its own
  std::vector<Touch> touches_;            // that a rewind may drop, or that wait for their step
  std::size_t open_notes_ = 0;            // the last of those
  std::string bytes_;
  State state_;
  CachePolicy policy_;
  std::optional<Mark> mark_;
};

}  // namespace warpsim::trace
