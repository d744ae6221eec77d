#include <utility>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Stays on one warp until it stalls or is held up for long, then takes the oldest block's warp that has gone
/// longest without issuing.
///
/// The limit on being held up is a fit, not a known mechanism. It makes warps take turns behind a full queue,
/// so that as few of their stores combine as on an H100 (validation/microbench/stores.cu).
class OldestBlock : public Policy {
 public:
  explicit OldestBlock(const config::Scheduler& config) : patience_(config.patience) {}

 private:
  unsigned choose(const WarpChoice& choice) override {
    if (choice.can_continue && choice.cycles_held_up(choice.last) <= patience_) return choice.last;
    return choice.least(
        [&](unsigned slot) { return std::pair(choice.block_order(slot), ~choice.cycles_stalled(slot)); });
  }

  Cycle patience_;
};

const Policies::Entry<OldestBlock> kOldestBlock("oldest_block");

}  // namespace
}  // namespace warpsim::sm
