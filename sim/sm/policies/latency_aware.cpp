#include <algorithm>
#include <tuple>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Takes the warp that is nearest to a load from global memory, so that its latency passes while others
/// compute. With none near one, it is greedy_oldest.
class LatencyAware : public Policy {
  static constexpr unsigned kHorizon = 16;  // instructions

  unsigned choose(const WarpChoice& choice) override {
    return choice.least([&](unsigned slot) {
      const bool continues = choice.can_continue && slot == choice.last;
      return std::tuple(std::min(choice.distance_to_load(slot), kHorizon), !continues,
                        choice.start_order(slot));
    });
  }
};

const Policies::Entry<LatencyAware> kLatencyAware("latency_aware");

}  // namespace
}  // namespace warpsim::sm
