#include <algorithm>
#include <iterator>
#include <vector>

#include "sim/gpu/placement_policy.hpp"

namespace warpsim::gpu {
namespace {

/// Takes the SM that could hold the most further blocks of this kernel (Gilman et al.). Ties go round, so
/// that neighbouring blocks share a GPC, and in longer steps if too few blocks are left to reach every SM.
class MostRoom : public PlacementPolicy {
  unsigned choose(const SmChoice& choice) override {
    const unsigned first =
        std::ranges::max(choice.candidates, {}, [&](unsigned sm) { return choice.room[sm]; });
    if (choice.blocks_left >= choice.candidates.size()) return first;
    std::vector<unsigned> ahead;
    std::ranges::copy_if(choice.candidates, std::back_inserter(ahead), [&](unsigned sm) {
      return sm > choice.last && choice.room[sm] == choice.room[first];
    });
    if (ahead.size() <= choice.blocks_left) return first;
    return ahead[(ahead.size() - choice.blocks_left) / (choice.blocks_left + 1)];
  }
};

const PlacementPolicies::Entry<MostRoom> kMostRoom("most_room");

}  // namespace
}  // namespace warpsim::gpu
