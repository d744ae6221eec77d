#include "sim/sm/wgmma_unit.hpp"

#include <algorithm>

namespace warpsim::sm {
namespace {

constexpr Gate kProductGate = gate_of(isa::Pipe::Tensor);

// What an H200 shows in validation/microbench/wgmma.cu and overlap.cu.
constexpr unsigned kWaitingProducts = 5;  // beyond those that the Tensor Cores hold
constexpr Cycle kBeginLatency = 8;
constexpr Cycle kLongestRegisterWait = 2;

Warpgroup& group_of(const Warp& warp) {
  return warp.block->warpgroups[warp.index_in_block / Warpgroup::kWarps];
}

Warpgroup::Member& member_of(const Warp& warp) {
  return group_of(warp).members[warp.index_in_block % Warpgroup::kWarps];
}

// A block's last warpgroup may be short.
std::span<Warpgroup::Member> members_with(const Warp& warp) {
  const unsigned first = warp.index_in_block / Warpgroup::kWarps * Warpgroup::kWarps;
  const unsigned warps = divide_up(warp.block->kernel->threads, isa::kWarpSize);
  return std::span(group_of(warp).members).first(std::min(Warpgroup::kWarps, warps - first));
}

}  // namespace

void WgmmaUnit::begin(Warp& warp, Cycle now) {
  WarpTable::hold(warp, metrics::Stall::Gmma, kNever);
  if (products_.size() <= config_.queue) return table_.resume(warp, now + kBeginLatency, now);
  beginnings_.push({&warp, finished_ + products_.size() - config_.queue});
}

void WgmmaUnit::issue(Warp& warp, Cycle now) {
  Warpgroup::Member& member = member_of(warp);
  member.warp = &warp;
  ++member.products;
  member.commits += warp.next->commits ? 1 : 0;
  ++warp.operations;
  const auto has_issued = [&](const Warpgroup::Member& other) { return other.products >= member.products; };
  if (!std::ranges::all_of(members_with(warp), has_issued)) return;
  products_.push({&group_of(warp), warp.next});
  if (products_.size() == 1) start(now);
  if (!is_full()) return;
  for (SubCore& core : table_.sub_cores()) core.scheduler.close(kProductGate, now, kNever);
}

// Nsight Compute counts this wait as one at a barrier. The instruction's stall count runs only after it.
void WgmmaUnit::wait(Warp& warp, unsigned pending, Cycle now) {
  const Warpgroup& group = group_of(warp);
  Warpgroup::Member& member = member_of(warp);
  if (member.commits <= pending) return;
  const std::uint32_t needed = member.commits - pending;
  if (needed > group.finished_commits) {
    member.awaited_commit = needed;
    member.stall_after_wait = warp.next->stall;
    warp.barrier = kProductsBarrier;
    WarpTable::hold(warp, metrics::Stall::Barrier, now);
  } else if (needed == group.finished_commits) {
    WarpTable::stall(warp, metrics::Stall::Barrier, group.results_at + warp.next->stall);
  }
}

// An instruction waits for the banks as long as it then uses them, and its stall count does not run
// meanwhile.
Cycle WgmmaUnit::share_registers(SubCore& core, Warp& warp, Cycle dispatch) {
  const DecodedInstruction& instruction = *warp.next;
  const auto is_read = [](const SourceRead& source) { return source.count != 0; };
  if (instruction.action == Action::GroupProduct || std::ranges::none_of(instruction.sources, is_read))
    return 0;
  const Cycle wanted = std::max(dispatch, std::min<Cycle>(instruction.stall, kLongestRegisterWait));
  const Cycle delay = std::min<Cycle>(wanted, core.sum_reads);
  core.sum_reads -= delay;
  core.registers.give_way(std::min(delay, dispatch));
  if (instruction.stall > dispatch) WarpTable::stall(warp, metrics::Stall::Wait, warp.booked_until + delay);
  return std::min(delay, dispatch);
}

bool WgmmaUnit::is_full() const { return products_.size() >= config_.queue + kWaitingProducts; }

void WgmmaUnit::start(Cycle now) {
  const auto [group, instruction] = products_.front();
  Cycle start = now;
  for (SubCore& core : table_.sub_cores()) {
    start = std::max(start, core.pipes[kProductGate].reserve(now, instruction->interval));
    core.sum_reads = instruction->sum_reads;
  }
  if (profiler_) [[unlikely]] {
    for (const Warpgroup::Member& member : members_with(*group->members[0].warp))
      profiler_->recorder().product_started(*member.warp, start, instruction->tensor_cycles);
  }
  const Cycle passes = instruction->argument;
  metrics::Counters& counters = *group->members[0].warp->counters;
  counters[metrics::PipeGroup::Tensor] += instruction->tensor_cycles * table_.sub_cores().size();
  counters[metrics::Counter::L1BusyCycles] += passes;
  const Cycle reading = banks_.read_operands(start, passes, instruction->interval);
  wake_ = start + std::max<Cycle>({instruction->interval, reading, 1});
  results_at_ = std::max(wake_, start + std::max<Cycle>(instruction->latency, reading) + config_.latency);
}

void WgmmaUnit::step(Cycle now) {
  const bool was_full = is_full();
  finish(products_.pop(), now);
  for (SubCore& core : table_.sub_cores()) {
    core.sum_reads = 0;
    if (was_full && !is_full()) core.scheduler.open(kProductGate, now);
  }
  for (++finished_; !beginnings_.empty() && beginnings_.front().after == finished_;)
    table_.resume(*beginnings_.pop().warp, now, now);
  wake_ = kNever;
  if (!products_.empty()) start(now);
}

void WgmmaUnit::finish(const Product& product, Cycle now) {
  Warpgroup& group = *product.group;
  if (product.instruction->commits) {
    ++group.finished_commits;
    group.results_at = results_at_;
  }
  for (Warpgroup::Member& member : members_with(*group.members[0].warp)) {
    if (member.awaited_commit != 0 && member.awaited_commit == group.finished_commits) {
      member.awaited_commit = 0;
      table_.resume(*member.warp, results_at_ + member.stall_after_wait, now);
    }
    table_.end_operation(*member.warp, results_at_, now);
  }
}

}  // namespace warpsim::sm
