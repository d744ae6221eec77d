#include <tuple>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Takes a warp of the most urgent stream, and among those follows sm.scheduler.priority_rule.
class Priority : public Policy {
 public:
  explicit Priority(const config::Scheduler& config)
      : by_block_(config.priority_rule == "block_order"),
        youngest_first_(config.priority_rule == "youngest") {}

 private:
  unsigned choose(const WarpChoice& choice) override {
    return choice.least([&](unsigned slot) {
      const std::uint64_t start = choice.start_order(slot);
      return std::tuple(choice.stream_priority(slot), by_block_ ? choice.block_order(slot) : 0,
                        youngest_first_ ? ~start : start);
    });
  }

  bool by_block_, youngest_first_;
};

const Policies::Entry<Priority> kPriority("priority");

}  // namespace
}  // namespace warpsim::sm
