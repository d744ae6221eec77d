#pragma once

#include <algorithm>

#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// The banks of shared memory and the L1, at which a wgmma's reads go before other accesses.
/// validation/microbench/overlap.cu shows how they share.
class SharedBanks {
 public:
  /// Returns the cycle in which an access that is ready at `now` has its first pass.
  Cycle access(Cycle now, Cycle passes) {
    const Cycle waiting = port_.reserve(now, passes) - now;
    return now + waiting - std::min(waiting, gaps_);
  }

  /// Returns the cycles that the reads take of a product whose arithmetic takes `interval`.
  Cycle read_operands(Cycle now, Cycle passes, Cycle interval) {
    gaps_ = (interval - std::min(interval, passes)) / 2;
    const Cycle waiting = port_.reserve(now, passes) - now;
    return waiting - std::min(waiting, kPriority) + passes;
  }

 private:
  static constexpr Cycle kPriority = 48;  // passes of other accesses that a product can go ahead of

  engine::Port port_;
  Cycle gaps_ = 0;  // that the latest product leaves among its reads
};

}  // namespace warpsim::sm
