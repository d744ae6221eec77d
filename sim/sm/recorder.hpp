#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/metrics/timeline.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// Fills one SM's part of the kernels' Recordings. It only reads the SM, and only when a warp issues or
/// leaves: what a warp did in between follows from the counters that the Profiler keeps for it.
class Recorder {
 public:
  Recorder(unsigned sm, unsigned schedulers, const engine::Clock& clock,
           std::span<const engine::Port> shared_pipes)
      : sm_(sm), schedulers_(schedulers), clock_(clock), shared_pipes_(shared_pipes) {}

  /// `warp`, of any kernel, has been selected, and its instruction has changed nothing yet.
  void issuing(const SubCore& core, const Warp& warp, Cycle now);
  /// The oldest of the warp's wgmmas that had yet to start takes the Tensor Cores.
  void mma_started(const Warp& warp, Cycle start, Cycle cycles);
  // These two are for warps of recorded kernels.
  void issued(const SubCore& core, const Warp& warp, isa::LaneMask executed, std::uint64_t sectors);
  void leave(const Warp& warp);

 private:
  /// A resident warp on the SM that is followed. Its cycles are on the SM's clock.
  struct Log {
    metrics::WarpTimeline timeline;
    Cycle until = 0;  // every earlier cycle has its state
    decltype(metrics::Counters::warp_cycles) seen{};
    // A wgmma starts after its issue, or while the last of its warps issues it.
    std::deque<metrics::Issue> issued_mmas;
    std::deque<std::pair<Cycle, Cycle>> started_mmas;  // in the launch's cycles, and for how many
    metrics::Stall last_throttle = metrics::Stall::MathPipeThrottle;
  };

  bool follows(const Warp& warp) const;
  metrics::Recording::Part& part(const Warp& warp) const;
  Cycle launch_start(const Warp& warp) const;
  std::pair<Cycle, Cycle> window(const Warp& warp) const;
  Log& log_booked_cycles(const Warp& warp);
  void log_state(const Warp& warp, Log& log, metrics::Stall state, Cycle until) const;
  void log_ready_cycles(const SubCore& core, const Warp& warp, Cycle until);
  void keep(const Warp& warp, Log& log, const metrics::Issue& issue) const;
  void match_mmas(const Warp& warp, Log& log) const;

  unsigned sm_, schedulers_;
  const engine::Clock& clock_;
  std::span<const engine::Port> shared_pipes_;
  bool is_followed_ = false;
  std::uint64_t pipe_cycles_before_ = 0;  // of the warp that is issuing
  std::unordered_map<const Warp*, Log> logs_;
  std::unordered_map<const Block*, Cycle> block_starts_;
};

}  // namespace warpsim::sm
