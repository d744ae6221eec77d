#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Loose round robin (LRR): takes the next eligible slot after the one that issued last.
class RoundRobin : public Policy {
  unsigned choose(const WarpChoice& choice) override { return choice.next_of(choice.eligible); }
};

const Policies::Entry<RoundRobin> kRoundRobin("round_robin");
const PolicyAlias kLrr("lrr", "round_robin");

}  // namespace
}  // namespace warpsim::sm
