#include "sim/sm/recorder.hpp"

#include <algorithm>
#include <utility>

namespace warpsim::sm {
namespace {

using metrics::Stall;

// After its stall count, a warp meets these in this order, and then the other reasons.
constexpr Stall kEarlyStalls[] = {Stall::Sleeping, Stall::BranchResolving, Stall::NoInstruction,
                                  Stall::Barrier, Stall::Membar};
// These are booked for the cycles in which a warp is ready.
constexpr Stall kReadyStalls[] = {Stall::Selected,         Stall::NotSelected, Stall::DispatchStall,
                                  Stall::MathPipeThrottle, Stall::MioThrottle, Stall::LgThrottle};

}  // namespace

bool Recorder::follows(const Warp& warp) const {
  const metrics::Recording* recording = warp.kernel().recording;
  return recording != nullptr && recording->window.sm == sm_;
}

metrics::Recording::Part& Recorder::part(const Warp& warp) const {
  const RunningKernel& kernel = warp.kernel();
  metrics::Recording::Part& part = kernel.recording->sms[sm_];
  if (!part.origin) {
    // The clock may have changed its rate since, so this can lie before its cycle 0, and wrap.
    part.origin = warp.started_at - (clock_.time_of(warp.started_at) - kernel.started_at) / clock_.period();
  }
  return part;
}

Cycle Recorder::launch_start(const Warp& warp) const { return part(warp).origin.value_or(0); }

// In the launch's cycles.
std::pair<Cycle, Cycle> Recorder::window(const Warp& warp) const {
  const metrics::Window& wanted = warp.kernel().recording->window;
  const Cycle from = wanted.from.value_or(part(warp).first_issue.value_or(0));
  return {from, from + wanted.cycles};
}

void Recorder::log_state(const Warp& warp, Log& log, Stall state, Cycle until) const {
  const auto [from, end] = window(warp);
  const Cycle origin = launch_start(warp);
  const Cycle first = std::max(log.until - origin, from), last = std::min(until - origin, end);
  if (last > first) log.timeline.states.insert(log.timeline.states.end(), last - first, state);
  log.until = until;
}

Recorder::Log& Recorder::log_booked_cycles(const Warp& warp) {
  Log& log = logs_.try_emplace(&warp, Log{.until = warp.started_at}).first->second;
  if (log.until >= warp.stalls.booked_until()) return log;
  metrics::Counters gained;
  Cycle explained = 0;
  for (std::size_t i = 0; i < log.seen.size(); ++i) {
    if (std::ranges::count(kReadyStalls, static_cast<Stall>(i)) != 0) continue;
    explained += gained.warp_cycles[i] = warp.counters().warp_cycles[i] - log.seen[i];
  }
  log.seen = warp.counters().warp_cycles;
  const Cycle unexplained =
      warp.stalls.booked_until() - std::min(warp.stalls.booked_until(), log.until + explained);
  const auto spend = [&](Stall reason) {
    log_state(warp, log, reason,
              std::min(warp.stalls.booked_until(), log.until + std::exchange(gained[reason], 0)));
  };
  spend(Stall::Wait);
  // Its last instruction waited so long in front of its pipe.
  log_state(warp, log, log.last_throttle, log.until + unexplained);
  for (const Stall reason : kEarlyStalls) spend(reason);
  for (std::size_t i = 0; i < log.seen.size(); ++i) spend(static_cast<Stall>(i));
  return log;
}

// Only an issue closes a gate, so the gates still show every cycle since the sub-core's last one.
void Recorder::log_ready_cycles(const SubCore& core, const Warp& warp, Cycle until) {
  Log& log = log_booked_cycles(warp);
  const auto spend = [&](Stall reason, Cycle end) {
    log_state(warp, log, reason, std::clamp(end, log.until, std::max(until, log.until)));
  };
  spend(warp.next()->throttle, core.scheduler.gate_opens_at(warp.next()->gate));
  spend(Stall::DispatchStall, core.scheduler.dispatch_opens_at());
  spend(Stall::NotSelected, until);
}

void Recorder::issuing(const SubCore& core, const Warp& warp, Cycle now) {
  if (!is_followed_ && !follows(warp)) return;
  is_followed_ = true;
  for (const unsigned slot : SetBits(core.scheduler.occupied())) {
    const Warp& other = *core.warps[slot];
    if (other.state != WarpState::Scheduled || other.stalls.booked_until() > now || !follows(other)) continue;
    if (!part(other).first_issue) part(other).first_issue = now - launch_start(other);
    log_ready_cycles(core, other, &other == &warp ? now : now + 1);
  }
  if (follows(warp)) pipe_cycles_before_ = warp.counters()[warp.next()->group];
}

void Recorder::issued(const SubCore& core, const Warp& warp, isa::LaneMask executed, std::uint64_t sectors) {
  const Cycle now = warp.stalls.issued_at(), origin = launch_start(warp);
  metrics::Activity::Bin& bin = part(warp).activity.at(now - origin);
  ++bin.instructions;
  bin.sectors += sectors;
  if (!follows(warp)) return;

  const DecodedInstruction& instruction = *warp.next();
  Log& log = logs_.at(&warp);
  log_state(warp, log, Stall::Selected, now + 1);
  log.last_throttle = instruction.throttle;
  if (now - origin >= window(warp).second && !log.timeline.next_pc) log.timeline.next_pc = warp.cursor.pc();
  metrics::Issue issue{now - origin, warp.cursor.pc(), warp.cursor.active(), executed, instruction.group};
  if (instruction.action == Action::Wgmma && executed != 0) {
    log.issued_mmas.push_back(issue);
    return match_mmas(warp, log);
  }

  Cycle busy = warp.counters()[instruction.group] - pipe_cycles_before_, done = 0;
  if (instruction.shared_pipe) {
    busy /= schedulers_;
    done = shared_pipes_[instruction.gate].free_at();
  } else if (instruction.group != metrics::PipeGroup::Lsu) {
    const bool multiplies = instruction.gate == gate_of(isa::Pipe::Multiply);
    done = core.pipes[multiplies ? gate_of(isa::Pipe::Fp32) : instruction.gate].free_at();
  }
  issue.queued = done - std::min(done, now + busy);
  issue.busy = busy;
  keep(warp, log, issue);
}

void Recorder::keep(const Warp& warp, Log& log, const metrics::Issue& issue) const {
  const auto [from, end] = window(warp);
  if (issue.cycle < end && issue.cycle + issue.queued + std::max(issue.busy, 1U) > from)
    log.timeline.issues.push_back(issue);
}

void Recorder::mma_started(const Warp& warp, Cycle start, Cycle cycles) {
  if (!follows(warp)) return;
  Log& log = logs_.at(&warp);
  log.started_mmas.emplace_back(start - launch_start(warp), cycles);
  match_mmas(warp, log);
}

void Recorder::match_mmas(const Warp& warp, Log& log) const {
  if (log.issued_mmas.empty() || log.started_mmas.empty()) return;
  metrics::Issue issue = log.issued_mmas.front();
  issue.pipe = metrics::PipeGroup::Tensor;
  issue.queued = log.started_mmas.front().first - issue.cycle;
  issue.busy = log.started_mmas.front().second;
  keep(warp, log, issue);
  log.issued_mmas.pop_front();
  log.started_mmas.pop_front();
}

void Recorder::leave(const Warp& warp) {
  metrics::Recording::Part& own = part(warp);
  const Block& block = *warp.block;
  const Cycle start = warp.started_at - launch_start(warp),
              end = warp.stalls.booked_until() - launch_start(warp);
  own.activity.add_warp(start, end);
  own.end = std::max(own.end, end);
  if (block.number < metrics::Timeline::kMostBlocks) {
    if (warp.place.index_in_block == 0) block_starts_[&block] = start;
    if (block.resident_warps == 1) own.blocks.push_back({block.number, sm_, block_starts_[&block], end});
  }
  if (!follows(warp)) return;

  // A warp with no instructions can leave before any has issued.
  if (!own.first_issue) own.first_issue = start;
  metrics::WarpTimeline timeline = std::move(log_booked_cycles(warp).timeline);
  std::ranges::sort(timeline.issues, {}, &metrics::Issue::cycle);
  logs_.erase(&warp);
  if (timeline.states.empty()) return;
  own.warps.push_back({block.number, warp.place.index_in_block, warp.place.sub_core, warp.place.slot, start,
                       end, std::max(start, window(warp).first), std::move(timeline.states),
                       std::move(timeline.issues), timeline.next_pc});
}

}  // namespace warpsim::sm
