#pragma once

#include <cstdint>
#include <queue>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/sm/constant_caches.hpp"
#include "sim/sm/fetch.hpp"
#include "sim/sm/register_banks.hpp"
#include "sim/sm/scheduler.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

struct SubCore {
  Scheduler scheduler;
  RegisterBanks registers;
  std::array<engine::Port, isa::kPipes> pipes{};
  Cycle active_since = 0;
  unsigned owed_dispatch_time = 0;  // less than a cycle
  unsigned sum_reads = 0;  // cycles of the register banks that the running wgmma has yet to take from others
  std::array<Warp*, Scheduler::kSlots> warps{};

  void prefetch() const {
    scheduler.prefetch();
    warpsim::prefetch(&registers,
                      sizeof(registers) + sizeof(pipes) + sizeof(Cycle) * (2 + scheduler.resident()));
  }
};

/// An SM's warps. It follows their control codes to find when each is ready, hands it to its scheduler for
/// that cycle, and books the cycles in between to their stall reasons.
class WarpTable {
 public:
  WarpTable(const config::Sm& config, Cycle memory_latency);

  std::vector<SubCore>& sub_cores() { return sub_cores_; }
  std::vector<Warp>& warps() { return warps_; }
  const std::vector<Warp>& warps() const { return warps_; }
  ConstantCaches& constants() { return constants_; }

  void prefetch_caches() const {
    fetch_.prefetch();
    constants_.prefetch();
  }

  /// Takes a free row in the sub-core with the fewest warps. The warp becomes resident at `start`.
  Warp& admit(Block& block, unsigned index, metrics::Counters& counters, Cycle start, Cycle now);

  static void stall(Warp& warp, metrics::Stall reason, Cycle until) {
    const Cycle end = std::max(until, warp.booked_until);
    (*warp.counters)[reason] += end - warp.booked_until;
    warp.booked_until = end;
  }

  /// Moves to the warp's next instruction and fetches it. False if there is none.
  bool advance(Warp& warp, Cycle now) {
    const DecodedInstruction& last = *warp.next;
    const isa::LaneMask lanes_before = warp.cursor.active();
    if (!warp.cursor.advance()) {
      warp.next = nullptr;
      return false;
    }
    const std::uint32_t pc = warp.cursor.pc();
    warp.next = warp.code + pc;
    const bool follows_on = warp.next == &last + 1;
    if (last.may_jump) {
      const Cycle regrouping = warp.cursor.active() != lanes_before ? config_.divergence_latency : 0;
      const Cycle passing = last.converges ? config_.convergence_latency : 0;
      stall(warp, metrics::Stall::BranchResolving,
            warp.booked_until + regrouping + (follows_on ? passing : last.latency));
    }
    const bool branched = last.may_jump && !follows_on;
    if (branched || pc / Fetch::kInstructionsPerLine != warp.fetched_line)
      fetch(warp, follows_on, branched, now);
    return true;
  }

  /// Schedules the warp if nothing that it waits for is still unknown, and blocks it otherwise.
  void prepare(Warp& warp, Cycle now) {
    const DecodedInstruction* next = warp.next;
    const bool is_plain = next != nullptr && !warp.held && next->wait_mask == 0 &&
                          next->constant == kNoConstant && next->limited_counter == isa::kNoCounter;
    if (is_plain) {
      schedule(warp, now);
    } else {
      prepare_with_waits(warp, now);
    }
  }

  /// Keeps the warp from issuing until `resume`, but for arithmetic that is ready before `from`.
  static void hold(Warp& warp, metrics::Stall reason, Cycle from) {
    warp.held = true;
    warp.held_for = reason;
    warp.held_from = from;
    warp.held_until = kNever;
  }
  void resume(Warp& warp, Cycle at, Cycle now);

  static void raise(Warp& warp, unsigned counter, bool is_long) {
    if (counter == isa::kNoCounter) return;
    ++warp.counts[counter];
    warp.busy_counters |= bit(counter);
    warp.long_counters |= is_long ? bit(counter) : 0;
  }

  /// A counter that was raised goes down at `at`.
  void lower(Warp& warp, unsigned counter, Cycle at, Cycle now) {
    if (counter == isa::kNoCounter) return;
    if ((warp.limited_counters & bit(counter)) != 0 && at > now) {
      ++warp.operations;
      events_.push({at, warp.number, static_cast<std::uint8_t>(counter)});
      return;
    }
    warp.released_at[counter] = std::max(warp.released_at[counter], at);
    if (--warp.counts[counter] == 0) warp.busy_counters &= ~bit(counter);
    const bool may_help = warp.counts[counter] == 0 || (warp.limited_counters & bit(counter)) != 0;
    if (warp.state == WarpState::Blocked && may_help) retry(warp, now);
  }

  /// One of the warp's `operations` ends at `at`.
  void end_operation(Warp& warp, Cycle at, Cycle now) {
    warp.operations_done_at = std::max(warp.operations_done_at, at);
    if (--warp.operations == 0 && warp.state == WarpState::Blocked && warp.next == nullptr) retry(warp, now);
  }

  Cycle next_issue() const {
    Cycle earliest = kNever;
    for (const SubCore& core : sub_cores_) earliest = std::min(earliest, core.scheduler.wake());
    return earliest;
  }

  Cycle next_event() const { return events_.empty() ? kNever : events_.top().at; }
  /// Handles the earliest event. Returns the warp if that leaves the SM.
  Warp* handle_event(Cycle now);

 private:
  /// A counter goes down or, with none, a warp leaves.
  struct Event {
    Cycle at;
    std::uint16_t warp;
    std::uint8_t counter;

    auto operator<=>(const Event&) const = default;
  };

  void schedule(Warp& warp, Cycle now) {
    warp.state = WarpState::Scheduled;
    sub_cores_[warp.sub_core].scheduler.schedule(warp.slot, warp.next->gate, warp.booked_until, now);
  }

  void fetch(Warp& warp, bool follows_on, bool branched, Cycle now);
  void prepare_with_waits(Warp& warp, Cycle now);
  void retry(Warp& warp, Cycle now);
  void drain(Warp& warp);

  const config::Sm& config_;
  std::vector<SubCore> sub_cores_;
  std::vector<Warp> warps_;
  std::vector<std::uint16_t> free_rows_;
  Fetch fetch_;
  ConstantCaches constants_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
};

}  // namespace warpsim::sm
