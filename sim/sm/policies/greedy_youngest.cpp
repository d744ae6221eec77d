#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Stays on one warp until it stalls, then takes the one that started last.
class GreedyYoungest : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    if (choice.can_continue) return choice.last;
    return choice.least([&](unsigned slot) { return ~choice.start_order(slot); });
  }
};

const Policies::Entry<GreedyYoungest> kGreedyYoungest("greedy_youngest");

}  // namespace
}  // namespace warpsim::sm
