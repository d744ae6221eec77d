#include "sim/sm/profiler.hpp"

#include <algorithm>
#include <utility>

#include "sim/memory/line.hpp"
#include "sim/support/bits.hpp"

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
  if (warp.block->kernel->profile == nullptr) return;
  auto& tally = static_cast<Tally&>(*warp.counters);
  tally.pc = warp.cursor.pc();
  const std::uint64_t sectors =
      gain(tally[Counter::GlobalLoadSectors] + tally[Counter::GlobalStoreSectors], tally.credited.sectors);
  const auto needed =
      divide_up<std::uint64_t>(std::popcount(executed) * warp.next->access_bytes, memory::kSectorBytes);
  // The stall count is already booked, but those cycles are spent before the next instruction.
  const unsigned waiting = warp.next->stall - 1;
  tally[metrics::Stall::Wait] -= waiting;
  warp.block->kernel->profile->update(tally.pc, [&](InstructionCounts& counts) {
    ++counts.executions;
    counts.active_lanes += std::popcount(warp.cursor.active());
    counts.executed_lanes += std::popcount(executed);
    counts.sectors += sectors;
    counts.excess_sectors += sectors - std::min(sectors, needed);
    counts.bank_conflicts += gain(tally[Counter::SharedLoadConflicts] + tally[Counter::SharedStoreConflicts],
                                  tally.credited.bank_conflicts);
    credit_stalls(tally, counts);
  });
  tally[metrics::Stall::Wait] += waiting;
  if (warp.block->kernel->recording != nullptr) recorder_.issued(core, warp, executed, sectors);
}

void Profiler::leave(Warp& warp, metrics::Counters& kernel) {
  if (warp.block->kernel->recording != nullptr) recorder_.leave(warp);
  auto& tally = static_cast<Tally&>(*std::exchange(warp.counters, &kernel));
  warp.block->kernel->profile->update(tally.pc,
                                      [&](InstructionCounts& counts) { credit_stalls(tally, counts); });
  kernel += tally;
  free_.push_back(&tally);
}

void Profiler::credit_stalls(Tally& tally, InstructionCounts& counts) {
  for (std::size_t i = 0; i < counts.warp_cycles.size(); ++i)
    counts.warp_cycles[i] += gain(tally.warp_cycles[i], tally.credited.warp_cycles[i]);
}

}  // namespace warpsim::sm
