#include <tuple>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Takes the warp whose next instruction holds its pipe longest, so that slow pipes start early.
class SlowestFirst : public Policy {
  unsigned choose(const WarpChoice& choice) override {
    return choice.least([&](unsigned slot) {
      return std::tuple(-choice.next_instruction(slot).interval, choice.start_order(slot));
    });
  }
};

const Policies::Entry<SlowestFirst> kEntry("slowest_first");

}  // namespace
}  // namespace warpsim::sm
