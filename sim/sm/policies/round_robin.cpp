#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Takes the next eligible slot after the one that issued last.
class RoundRobin : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    const std::uint64_t later = choice.eligible & ~std::uint64_t{1} << choice.last;
    return *SetBits(later != 0 ? later : choice.eligible);
  }
};

const PolicyRegistration<RoundRobin> kRegistration("round_robin");

}  // namespace
}  // namespace warpsim::sm
