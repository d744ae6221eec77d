#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "sim/config/config.hpp"
#include "sim/memory/line.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::memory {

/// The ALU with which an L2 slice runs atomics. A floating-point add waits for the one before it on its
/// sector, while other requests pass it. validation/microbench/atomics.cu shows both.
class AtomicUnit {
 public:
  AtomicUnit(const config::L2& config, Time period)
      : period_(period),
        least_(static_cast<Time>(config.atomic_interval * static_cast<double>(period))),
        float_interval_(static_cast<Time>(config.float_atomic_interval * static_cast<double>(period))),
        longest_wait_(config.atomic_queue * float_interval_) {}

  /// For how long it takes the slice: a cycle for each sector, or for two doubles.
  Time duration(const Message& atomic) const {
    constexpr unsigned kWordsOfTwoDoubles = 4;
    const unsigned pairs = atomic.is_double ? std::popcount(atomic.value) / kWordsOfTwoDoubles : 0;
    return std::max(least_, std::max(sector_count(atomic.sectors), pairs) * period_);
  }

  /// When the slice can take it: only l2.atomic_queue can wait for a sector.
  Time has_room_at(const Message& atomic, Time now) const {
    return std::max(free_at(atomic), now + longest_wait_) - longest_wait_;
  }

  /// When it starts, if the slice takes it at `now`.
  Time start(const Message& atomic, Time now) {
    if (!atomic.is_float) return now;
    now = std::max(now, free_at(atomic));
    Busy& busy = busy_[scramble(atomic.address) % busy_.size()];
    if (busy.line != atomic.address) busy = {atomic.address};
    for (const unsigned sector : SetBits(atomic.sectors)) busy.until[sector] = now + float_interval_;
    return now;
  }

 private:
  struct Busy {
    std::uint64_t line = 0;
    std::array<Time, kLineBytes / kSectorBytes> until{};
  };

  Time free_at(const Message& atomic) const {
    const Busy& busy = busy_[scramble(atomic.address) % busy_.size()];
    Time latest = 0;
    if (!atomic.is_float || busy.line != atomic.address) return latest;
    for (const unsigned sector : SetBits(atomic.sectors)) latest = std::max(latest, busy.until[sector]);
    return latest;
  }

  Time period_, least_, float_interval_, longest_wait_;
  std::array<Busy, 16> busy_{};
};

}  // namespace warpsim::memory
