#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "sim/sm/decoded_instruction.hpp"
#include "sim/sm/stall_account.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::sm {

/// A warp's scoreboard. NVIDIA's does not track registers. It is six counters, which instructions of variable
/// latency raise at issue and lower when they are done, and for which the compiler makes consumers wait.
///
/// A counter is lowered as soon as the cycle is known in which that will happen, so that the warp can sleep
/// until then.
class Scoreboard {
 public:
  /// For a new warp, whose kernel has DEPBARs that need the exact values of `limited` counters.
  void reset(std::uint8_t limited) {
    limited_ = limited;
    long_ = 0;
    released_at_ = {};
  }

  /// A wait for a counter that `is_long` counts as long_scoreboard, and otherwise as short_scoreboard.
  void raise(unsigned counter, bool is_long) {
    if (counter == isa::kNoCounter) return;
    ++counts_[counter];
    busy_ |= bit(counter);
    long_ |= is_long ? bit(counter) : 0;
  }

  /// Whether the counter must not be lowered ahead of time.
  bool is_limited(unsigned counter) const { return (limited_ & bit(counter)) != 0; }

  /// The counter goes down at `at`. Returns whether that may end a wait.
  bool lower(unsigned counter, Cycle at) {
    released_at_[counter] = std::max(released_at_[counter], at);
    if (--counts_[counter] == 0) busy_ &= ~bit(counter);
    return counts_[counter] == 0 || is_limited(counter);
  }

  /// What the instruction waits for, if the end of that wait is not known yet.
  std::optional<metrics::Stall> open_wait(const ScoreboardUse& use) const {
    if ((use.wait_mask & busy_) != 0) return reason(use.wait_mask);
    if (use.limited_counter != isa::kNoCounter && counts_[use.limited_counter] > use.limit)
      return reason(bit(use.limited_counter));
    return std::nullopt;
  }

  /// Stalls the warp until the instruction's counters are zero. It must have no open wait.
  void wait(const ScoreboardUse& use, StallAccount& stalls) {
    for (const unsigned counter : SetBits(use.wait_mask & long_))
      stalls.stall(metrics::Stall::LongScoreboard, released_at_[counter]);
    for (const unsigned counter : SetBits(use.wait_mask & ~long_))
      stalls.stall(metrics::Stall::ShortScoreboard, released_at_[counter]);
    long_ &= ~use.wait_mask;
  }

 private:
  metrics::Stall reason(std::uint64_t counters) const {
    return (long_ & counters) != 0 ? metrics::Stall::LongScoreboard : metrics::Stall::ShortScoreboard;
  }

  // These three are masks of counters.
  std::uint8_t busy_ = 0;  // raised, with no release time yet
  std::uint8_t long_ = 0;  // raised by an access to global memory since the last wait for them
  std::uint8_t limited_ = 0;
  std::array<std::uint32_t, isa::kDependenceCounters> counts_{};
  std::array<Cycle, isa::kDependenceCounters> released_at_{};
};

}  // namespace warpsim::sm
