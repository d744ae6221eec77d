#include <tuple>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Takes the warp that has gone longest without issuing, so that none starves.
class LongestStalled : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    return choice.least(
        [&](unsigned slot) { return std::tuple(~choice.cycles_stalled(slot), choice.start_order(slot)); });
  }
};

const Policies::Entry<LongestStalled> kLongestStalled("longest_stalled");

}  // namespace
}  // namespace warpsim::sm
