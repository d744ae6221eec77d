#include "sim/gpu/placement_policy.hpp"

namespace warpsim::gpu {
namespace {

/// Takes the next SM that has any room.
class RoundRobin : public PlacementPolicy {
  unsigned choose(const SmChoice& choice) override { return choice.candidates.front(); }
};

const PlacementPolicies::Entry<RoundRobin> kRoundRobin("round_robin");

}  // namespace
}  // namespace warpsim::gpu
