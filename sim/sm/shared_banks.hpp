#pragma once

#include <algorithm>

#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// The banks of shared memory and the L1, at which a wgmma's reads go before other accesses.
/// validation/microbench/overlap.cu shows how they share.
class SharedBanks {
 public:
  explicit SharedBanks(const config::Wgmma& config) : priority_(config.shared_priority) {}

  /// Returns the cycle in which an access that is ready at `now` has its first wavefront.
  Cycle access(Cycle now, Cycle wavefronts) {
    const Cycle waiting = port_.reserve(now, wavefronts) - now;
    return now + waiting - std::min(waiting, gaps_);
  }

  /// Returns how many cycles a wgmma takes to read its operands. Its arithmetic takes `interval`.
  Cycle read_operands(Cycle now, Cycle wavefronts, Cycle interval) {
    gaps_ = (interval - std::min(interval, wavefronts)) / 2;
    const Cycle waiting = port_.reserve(now, wavefronts) - now;
    return waiting - std::min(waiting, priority_) + wavefronts;
  }

 private:
  Cycle priority_;  // wavefronts of other accesses that a wgmma can go ahead of
  engine::Port port_;
  Cycle gaps_ = 0;  // that the latest wgmma leaves among its reads
};

}  // namespace warpsim::sm
