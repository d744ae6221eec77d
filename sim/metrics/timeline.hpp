// What a launch did over time. Cycles count from its start, without the fixed cost of a launch.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/metrics/counters.hpp"

namespace warpsim::metrics {

/// Where and when to follow every warp cycle by cycle.
struct Window {
  static constexpr std::uint64_t kMostCycles = 100'000;

  unsigned sm = 0;
  std::optional<std::uint64_t> from;  // by default, the launch's first issue on that SM
  std::uint64_t cycles = 10'000;

  bool operator==(const Window&) const = default;
};

struct Issue {
  std::uint64_t cycle = 0;
  std::uint32_t pc = 0;
  std::uint32_t active = 0, executed = 0;  // lanes; in the second, the guard held too
  PipeGroup pipe = PipeGroup::None;
  std::uint32_t queued = 0, busy = 0;  // cycles until the pipe took it, and in the pipe

  bool operator==(const Issue&) const = default;
};

/// A warp that was resident at some time in the window.
struct WarpTimeline {
  std::uint32_t block = 0, index = 0;
  unsigned scheduler = 0, slot = 0;
  std::uint64_t start = 0, end = 0;      // of its whole life
  std::uint64_t first = 0;               // its first cycle in the window
  std::vector<Stall> states;             // for each cycle from `first`
  std::vector<Issue> issues;             // also those from before the window that still hold a pipe
  std::optional<std::uint32_t> next_pc;  // the first that it issued after the window

  bool operator==(const WarpTimeline&) const = default;
};

struct BlockSpan {
  std::uint32_t number = 0, sm = 0;
  std::uint64_t start = 0, end = 0;

  bool operator==(const BlockSpan&) const = default;
};

/// What one SM did, in bins of equal length. They double in length as the launch grows.
class Activity {
 public:
  static constexpr std::size_t kMostBins = 128;

  struct Bin {
    std::uint64_t instructions = 0;
    std::uint64_t sectors = 0;  // of global loads and stores
    std::uint64_t warp_cycles = 0;

    bool operator==(const Bin&) const = default;
  };

  std::uint64_t bin_cycles() const { return std::uint64_t{1} << shift_; }
  const std::vector<Bin>& bins() const { return bins_; }

  /// Makes the bins reach this cycle.
  Bin& at(std::uint64_t cycle);
  void add_warp(std::uint64_t start, std::uint64_t end);

  bool operator==(const Activity&) const = default;

 private:
  unsigned shift_ = 0;
  std::vector<Bin> bins_;
};

struct Timeline {
  /// Later blocks count only in `activity`.
  static constexpr std::uint32_t kMostBlocks = 50'000;

  std::uint64_t end = 0;  // when the last warp left
  unsigned sm = 0;
  std::uint64_t from = 0, until = 0;        // the window, up to the SM's last cycle
  std::uint64_t sm_first = 0, sm_last = 0;  // its first issue, and when its last warp left; 0 if it had none
  std::vector<WarpTimeline> warps;          // by scheduler, slot and start
  std::vector<BlockSpan> blocks;            // by number
  std::vector<Activity> activity;           // by SM, all with the same bins

  bool cuts_warps() const { return from > sm_first || until < sm_last; }
  bool operator==(const Timeline&) const = default;
};

/// A timeline while it is made. Each SM writes only its own part, so threads need no lock.
struct Recording {
  struct Part {
    std::optional<std::uint64_t> origin;  // the launch's start, on the SM's own clock
    std::optional<std::uint64_t> first_issue;
    std::uint64_t end = 0;
    std::vector<BlockSpan> blocks;
    std::vector<WarpTimeline> warps;
    Activity activity;
  };

  Window window;
  std::vector<Part> sms;

  /// Throws InputError if the GPU has no such SM.
  Recording(const Window& wanted, unsigned sm_count);
  Timeline finish();
};

}  // namespace warpsim::metrics
