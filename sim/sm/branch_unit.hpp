#pragma once

#include <utility>

#include "sim/config/config.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// The part of a sub-core that regroups the lanes of its warps, one warp at a time. It keeps the other side
/// of each warp's latest divergent branch at hand, and must search among the waiting lanes for any other
/// path.
class BranchUnit {
 public:
  /// The warp has issued `branch` at `now` in the lanes `before`, and moved on. Returns what that adds to the
  /// branch's own latency.
  Cycle resolve(Warp& warp, const DecodedInstruction& branch, isa::LaneMask before, const config::Sm& config,
                Cycle now) {
    const isa::LaneMask after = warp.cursor.active();
    const bool is_indirect = branch.flow == ControlFlow::Indirect;
    if (after == before && !is_indirect) return 0;
    if (after == before) return port_.reserve(now, config.indirect_branch_interval) - now;

    const bool diverges = (after & before) == after;
    const isa::LaneMask at_hand = std::exchange(warp.other_side, diverges ? before & ~after : 0);
    const bool reconverges = (after & before) == before && warp.next() == &branch + 1;
    const bool searches = !diverges && !reconverges && after != at_hand;
    const Cycle busy = config.regroup_interval + (is_indirect ? config.indirect_branch_interval : 0);
    return port_.reserve(now, busy) - now + config.divergence_latency +
           (searches ? config.path_search_latency : 0);
  }

 private:
  engine::Port port_;
};

}  // namespace warpsim::sm
