#include "sim/memory/replacement_policy.hpp"

namespace warpsim::memory {
namespace {

/// Evicts a random line. The count of uses seeds the draw, so that every run draws the same.
class Random : public ReplacementPolicy {
  unsigned victim(const CacheAccess& /*access*/, const VictimChoice& choice) override {
    unsigned way = scramble(choice.uses) % choice.ways;
    while ((choice.candidates & bit(way)) == 0) way = (way + 1) % choice.ways;
    return way;
  }
};

const ReplacementPolicies::Entry<Random> kRandom("random");

}  // namespace
}  // namespace warpsim::memory
