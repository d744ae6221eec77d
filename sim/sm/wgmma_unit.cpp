#include "sim/sm/wgmma_unit.hpp"

#include <algorithm>

namespace warpsim::sm {
namespace {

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

void WgmmaUnit::issue(Warp& warp, Cycle now) {
  Warpgroup& group = group_of(warp);
  Warpgroup::Member& member = member_of(warp);
  member.warp = &warp;
  ++member.products;
  member.commits += warp.next->commits ? 1 : 0;
  ++warp.operations;
  if (member.products - group.finished_products >= queue_depth_) {
    member.awaited_product = group.finished_products + 1;
    WarpTable::hold(warp, metrics::Stall::Gmma, now);
  }
  const auto has_issued = [&](const Warpgroup::Member& other) { return other.products >= member.products; };
  if (!std::ranges::all_of(members_with(warp), has_issued)) return;
  products_.push({&group, warp.next});
  if (products_.size() == 1) start(now);
}

void WgmmaUnit::wait(Warp& warp, unsigned pending, Cycle now) {
  const Warpgroup& group = group_of(warp);
  Warpgroup::Member& member = member_of(warp);
  if (member.commits <= pending) return;
  const std::uint32_t needed = member.commits - pending;
  if (needed > group.finished_commits) {
    member.awaited_commit = needed;
    WarpTable::hold(warp, metrics::Stall::Gmma, now);
  } else if (needed == group.finished_commits) {
    WarpTable::stall(warp, metrics::Stall::Gmma, group.results_at);
  }
}

void WgmmaUnit::start(Cycle now) {
  const auto [group, instruction] = products_.front();
  Cycle start = now;
  for (SubCore& core : table_.sub_cores()) {
    start = std::max(start, core.pipes[gate_of(isa::Pipe::Tensor)].reserve(now, instruction->interval));
  }
  if (profiler_) [[unlikely]] {
    for (const Warpgroup::Member& member : members_with(*group->members[0].warp))
      profiler_->recorder().product_started(*member.warp, start, instruction->tensor_cycles);
  }
  metrics::Counters& counters = *group->members[0].warp->counters;
  counters[metrics::PipeGroup::Tensor] += instruction->tensor_cycles * table_.sub_cores().size();
  counters[metrics::Counter::L1BusyCycles] += instruction->argument;
  reads_end_at_ = start + instruction->argument;
  bank_cycles_seen_ = bank_cycles_;
  wake_ = std::max({start + instruction->interval, reads_end_at_, now + 1});
}

void WgmmaUnit::step(Cycle now) {
  const Product product = products_.front();
  const Cycle taken = bank_cycles_ - std::exchange(bank_cycles_seen_, bank_cycles_);
  if (product.instruction->argument != 0) reads_end_at_ += taken;
  if (reads_end_at_ > now) {
    wake_ = reads_end_at_;
    return;
  }
  products_.pop();
  wake_ = kNever;
  finish(product, now);
  if (!products_.empty()) start(now);
}

void WgmmaUnit::finish(const Product& product, Cycle now) {
  Warpgroup& group = *product.group;
  ++group.finished_products;
  if (product.instruction->commits) {
    ++group.finished_commits;
    group.results_at = now + latency_;
  }
  for (Warpgroup::Member& member : members_with(*group.members[0].warp)) {
    if (member.awaited_product == group.finished_products) {
      table_.resume(*member.warp, now, now);
    } else if (member.awaited_commit != 0 && member.awaited_commit == group.finished_commits) {
      member.awaited_commit = 0;
      table_.resume(*member.warp, group.results_at, now);
    }
    table_.end_operation(*member.warp, now + latency_, now);
  }
}

}  // namespace warpsim::sm
