#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Stays on one warp until it stalls, then takes the one that started first.
class GreedyOldest : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    return choice.can_continue ? choice.last : choice.first_by_start(std::less{});
  }
};

const PolicyRegistration<GreedyOldest> kRegistration("greedy_oldest");

}  // namespace
}  // namespace warpsim::sm
