#pragma once

#include <algorithm>

#include "sim/engine/time.hpp"
#include "sim/metrics/counters.hpp"

namespace warpsim::sm {

using engine::Cycle;

/// Books each cycle of a warp's life to one stall reason. A stall is booked whole as soon as its end is
/// known, so the account runs ahead of the SM's clock, and also says when the warp can next be ready.
class StallAccount {
 public:
  void open(metrics::Counters& counters, Cycle start) {
    counters_ = &counters;
    booked_until_ = issued_at_ = start;
  }
  /// From now on the warp counts into `counters`.
  void redirect(metrics::Counters& counters) { counters_ = &counters; }

  metrics::Counters& counters() const { return *counters_; }
  /// Every earlier cycle has its reason.
  Cycle booked_until() const { return booked_until_; }
  /// Of the warp's last instruction, or else when it started.
  Cycle issued_at() const { return issued_at_; }

  /// Books the cycles before `until` that have no reason yet.
  void stall(metrics::Stall reason, Cycle until) {
    const Cycle end = std::max(until, booked_until_);
    (*counters_)[reason] += end - booked_until_;
    booked_until_ = end;
  }
  void stall_for(metrics::Stall reason, Cycle cycles) {
    (*counters_)[reason] += cycles;
    booked_until_ += cycles;
  }

  /// The warp issues an instruction with this stall count. Its scheduler has booked the cycles before `now`.
  void issue(Cycle now, unsigned stall_count) {
    ++(*counters_)[metrics::Stall::Selected];
    (*counters_)[metrics::Stall::Wait] += stall_count - 1;
    issued_at_ = now;
    booked_until_ = now + stall_count;
  }

 private:
  metrics::Counters* counters_ = nullptr;
  Cycle booked_until_ = 0, issued_at_ = 0;
};

}  // namespace warpsim::sm
