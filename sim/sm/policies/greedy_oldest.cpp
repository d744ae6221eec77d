#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Greedy-then-oldest (GTO): stays on one warp until it stalls, then takes the one that started first.
class GreedyOldest : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    if (choice.can_continue) return choice.last;
    return choice.least([&](unsigned slot) { return choice.start_order(slot); });
  }
};

const Policies::Entry<GreedyOldest> kGreedyOldest("greedy_oldest");
const PolicyAlias kGto("gto", "greedy_oldest");

}  // namespace
}  // namespace warpsim::sm
