#include <array>

#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

const metrics::PolicyCounter kLostLines("miss_backoff_lost_lines", "lines", "Evicted while their warp ran");

/// Takes the oldest warp, but holds one back for 500 cycles after it has missed in the L1.
class MissBackoff : public CacheAwarePolicy {
  unsigned choose(const WarpChoice& choice) override {
    return choice.least([&](unsigned slot) { return choice.start_order(slot); });
  }

  void observe(const L1Event& event) override {
    if (event.kind == L1Event::Miss) held_until_[event.slot] = event.now + 500;
    if (event.kind == L1Event::Eviction) ++event.counters[kLostLines];
  }

  std::uint64_t hold_back(const WarpChoice& choice) override {
    std::uint64_t held = 0;
    for (const unsigned slot : SetBits(choice.eligible)) {
      if (choice.now < held_until_[slot]) held |= bit(slot);
    }
    return held;
  }

  std::array<Cycle, 64> held_until_{};
};

const Policies::Entry<MissBackoff> kMissBackoff("miss_backoff");

}  // namespace
}  // namespace warpsim::sm
