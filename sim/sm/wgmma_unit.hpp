#pragma once

#include "sim/sm/profiler.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// Runs the products of an SM's warpgroups, one at a time on all its Tensor Cores, while the warps go on.
/// A product starts once all four warps have issued it. It reads its operands from shared memory in the
/// cycles that the load/store unit leaves.
class WgmmaUnit {
 public:
  /// `bank_cycles` counts those that the load/store unit has taken so far.
  WgmmaUnit(const config::Sm& config, WarpTable& table, const Cycle& bank_cycles,
            const std::unique_ptr<Profiler>& profiler)
      : queue_depth_(config.wgmma.queue),
        latency_(config.shared.latency + config.pipes.tensor.latency),
        table_(table),
        bank_cycles_(bank_cycles),
        profiler_(profiler) {}

  /// The warp's next instruction is a product.
  void issue(Warp& warp, Cycle now);
  /// Holds the warp until at most `pending` of the groups that it has committed are unfinished.
  static void wait(Warp& warp, unsigned pending, Cycle now);

  Cycle wake() const { return wake_; }
  void step(Cycle now);

 private:
  struct Product {
    Warpgroup* group;
    const DecodedInstruction* instruction;
  };

  void start(Cycle now);
  void finish(const Product& product, Cycle now);

  unsigned queue_depth_;
  Cycle latency_;
  WarpTable& table_;
  const Cycle& bank_cycles_;
  const std::unique_ptr<Profiler>& profiler_;
  engine::Fifo<Product> products_;  // the first is running
  Cycle wake_ = kNever;
  Cycle reads_end_at_ = 0, bank_cycles_seen_ = 0;
};

}  // namespace warpsim::sm
