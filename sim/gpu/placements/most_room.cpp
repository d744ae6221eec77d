#include <algorithm>

#include "sim/gpu/placement_policy.hpp"

namespace warpsim::gpu {
namespace {

/// Takes the SM that could hold the most further blocks of this kernel (Gilman et al.). Ties go round.
class MostRoom : public PlacementPolicy {
  unsigned choose(const SmChoice& choice) override {
    return std::ranges::max(choice.candidates, {}, [&](unsigned sm) { return choice.room[sm]; });
  }
};

const PlacementPolicies::Entry<MostRoom> kEntry("most_room");

}  // namespace
}  // namespace warpsim::gpu
