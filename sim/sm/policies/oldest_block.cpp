#include <utility>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

// Behind a full queue the warps take turns, so fewer of their stores combine
// (validation/microbench/stores.cu).
constexpr Cycle kPatience = 48;

/// Stays on one warp until it stalls or is held up for long, then takes the oldest block's warp that has gone
/// longest without issuing.
class OldestBlock : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    if (choice.can_continue && choice.cycles_held_up(choice.last) <= kPatience) return choice.last;
    return choice.least(
        [&](unsigned slot) { return std::pair(choice.block_order(slot), ~choice.cycles_stalled(slot)); });
  }
};

const Policies::Entry<OldestBlock> kEntry("oldest_block");

}  // namespace
}  // namespace warpsim::sm
