#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Stays on one warp until it stalls, then takes the one that has gone longest without issuing.
class GreedyFair : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    if (choice.can_continue) return choice.last;
    return choice.least([&](unsigned slot) { return ~choice.cycles_stalled(slot); });
  }
};

const Policies::Entry<GreedyFair> kGreedyFair("greedy_fair");

}  // namespace
}  // namespace warpsim::sm
