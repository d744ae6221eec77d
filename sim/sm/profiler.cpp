#include "sim/sm/profiler.hpp"

#include <bit>
#include <utility>

namespace warpsim::sm {
namespace {

using metrics::Counter;
using metrics::InstructionCounts;

std::uint64_t gain(std::uint64_t count, std::uint64_t& credited) {
  return count - std::exchange(credited, count);
}

}  // namespace

metrics::Counters& Profiler::enter() {
  if (free_.empty()) return tallies_.emplace_back();
  Tally& tally = *free_.back();
  free_.pop_back();
  return tally = {};
}

void Profiler::issued(const SubCore& core, const Warp& warp, isa::LaneMask executed) {
  if (warp.kernel().profile == nullptr) return;
  auto& tally = static_cast<Tally&>(warp.counters());
  // Only this step has shown whether the one before diverged.
  if (gain(tally[Counter::DivergentBranches], tally.credited.divergent_branches) != 0)
    ++pending(warp, tally.pc).divergent_branches;
  tally.pc = warp.cursor.pc();
  const std::uint64_t sectors =
      gain(tally[Counter::GlobalLoadSectors] + tally[Counter::GlobalStoreSectors], tally.credited.sectors);
  // The stall count is already booked, but those cycles are spent before the next instruction.
  const unsigned waiting = warp.next()->stall - 1;
  tally[metrics::Stall::Wait] -= waiting;
  InstructionCounts& counts = pending(warp, tally.pc);
  ++counts.executions;
  counts.active_lanes += std::popcount(warp.cursor.active());
  counts.executed_lanes += std::popcount(executed);
  counts.sectors += sectors;
  counts.excess_sectors += gain(tally[Counter::ExcessSectors], tally.credited.excess_sectors);
  counts.bank_conflicts += gain(tally[Counter::SharedLoadConflicts] + tally[Counter::SharedStoreConflicts],
                                tally.credited.bank_conflicts);
  credit_stalls(tally, counts);
  tally[metrics::Stall::Wait] += waiting;
  if (warp.kernel().recording != nullptr) recorder_.issued(core, warp, executed, sectors);
}

void Profiler::leave(Warp& warp, metrics::Counters& kernel) {
  if (warp.kernel().recording != nullptr) recorder_.leave(warp);
  auto& tally = static_cast<Tally&>(warp.counters());
  warp.stalls.redirect(kernel);
  credit_stalls(tally, pending(warp, tally.pc));
  if (warp.block->resident_warps == 1) hand_in();
  kernel += tally;
  free_.push_back(&tally);
}

InstructionCounts& Profiler::pending(const Warp& warp, std::uint32_t pc) {
  constexpr std::size_t kMostPending = 2048;
  metrics::CodeProfile* profile = warp.kernel().profile;
  if (profile != profile_ || pending_.size() == kMostPending) hand_in();
  profile_ = profile;
  if (pc >= places_.size()) places_.resize(pc + 1);
  if (places_[pc] == 0) {
    pending_.emplace_back(pc, InstructionCounts{});
    places_[pc] = static_cast<std::uint16_t>(pending_.size());
  }
  return pending_[places_[pc] - 1].second;
}

void Profiler::hand_in() {
  for (const auto& entry : pending_) {
    places_[entry.first] = 0;
    profile_->update(entry.first, [&](InstructionCounts& counts) { counts += entry.second; });
  }
  pending_.clear();
}

void Profiler::credit_stalls(Tally& tally, InstructionCounts& counts) {
  for (std::size_t i = 0; i < counts.warp_cycles.size(); ++i)
    counts.warp_cycles[i] += gain(tally.warp_cycles[i], tally.credited.warp_cycles[i]);
}

}  // namespace warpsim::sm
