#include "sim/gpu/placement_policy.hpp"

namespace warpsim::gpu {
namespace {

/// Fills one SM before it takes the next, so that neighbouring blocks share an L1.
class Packed : public PlacementPolicy {
  unsigned choose(const SmChoice& choice) override {
    const bool can_continue = choice.candidates.back() == choice.last && choice.resident[choice.last] != 0;
    return can_continue ? choice.last : choice.candidates.front();
  }
};

const PlacementPolicies::Entry<Packed> kPacked("packed");

}  // namespace
}  // namespace warpsim::gpu
