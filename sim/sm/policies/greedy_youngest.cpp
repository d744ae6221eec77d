#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Stays on one warp until it stalls, then takes the one that started last.
class GreedyYoungest : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    return choice.can_continue ? choice.last : choice.first_by_start(std::greater{});
  }
};

const PolicyRegistration<GreedyYoungest> kRegistration("greedy_youngest");

}  // namespace
}  // namespace warpsim::sm
