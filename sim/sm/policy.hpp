// A scheduling policy chooses among warps that could all issue. Each is one file in sim/sm/policies/.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "sim/support/bits.hpp"

namespace warpsim::sm {

/// One scheduler's warps, by slot.
struct WarpChoice {
  std::uint64_t eligible;               // a mask with two bits or more
  unsigned last;                        // the slot that issued most recently
  bool can_continue;                    // that warp is still there, and eligible
  std::span<const std::uint64_t> ages;  // by slot: the order in which warps started

  /// The eligible slot whose start comes first under `before`.
  template <class Compare>
  unsigned first_by_start(Compare before) const {
    unsigned best = *SetBits(eligible);
    for (const unsigned slot : SetBits(eligible & (eligible - 1)))
      best = before(ages[slot], ages[best]) ? slot : best;
    return best;
  }
};

class Policy {
 public:
  virtual ~Policy() = default;
  /// Returns an eligible slot.
  virtual unsigned choose(const WarpChoice& choice) = 0;
};

using PolicyFactory = std::function<std::unique_ptr<Policy>()>;
void register_policy(const std::string& name, PolicyFactory factory);

/// Throws InputError for an unknown name.
std::unique_ptr<Policy> make_policy(const std::string& name);

/// A constant of this type makes `P` a value of sm.scheduler.policy.
template <class P>
struct PolicyRegistration {
  explicit PolicyRegistration(const std::string& name) {
    register_policy(name, [] { return std::make_unique<P>(); });
  }
};

}  // namespace warpsim::sm
