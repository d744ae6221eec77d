#pragma once

#include <deque>
#include <vector>

#include "sim/sm/recorder.hpp"

namespace warpsim::sm {

/// Fills the kernels' CodeProfiles from one SM. It gives each warp counters of its own, and at each issue
/// credits what they have gained to that instruction, so the rest of the SM need not know of it.
class Profiler {
 public:
  explicit Profiler(Recorder recorder) : recorder_(std::move(recorder)) {}

  Recorder& recorder() { return recorder_; }

  /// The counters for a warp of a profiled kernel that is about to start.
  metrics::Counters& enter();
  /// A warp of any kernel is about to issue.
  void issuing(const SubCore& core, const Warp& warp, Cycle now) { recorder_.issuing(core, warp, now); }
  /// It has issued its next instruction, whose guard held in the `executed` lanes.
  void issued(const SubCore& core, const Warp& warp, isa::LaneMask executed);
  /// Adds the warp's counters to its kernel's, which become the warp's own.
  void leave(Warp& warp, metrics::Counters& kernel);

 private:
  struct Tally : metrics::Counters {
    metrics::InstructionCounts credited;
    std::uint32_t pc = 0;  // that it issued last
  };

  static void credit_stalls(Tally& tally, metrics::InstructionCounts& counts);
  /// Counts gather here until a block ends, so that threads seldom meet at the profile's lock.
  metrics::InstructionCounts& pending(const Warp& warp, std::uint32_t pc);
  void hand_in();

  metrics::CodeProfile* profile_ = nullptr;  // that the pending counts belong to
  std::vector<std::pair<std::uint32_t, metrics::InstructionCounts>> pending_;
  std::vector<std::uint16_t> places_;  // by PC: in `pending_`, from 1
  Recorder recorder_;
  std::deque<Tally> tallies_;
  std::vector<Tally*> free_;
};

}  // namespace warpsim::sm
