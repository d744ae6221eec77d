#include "sim/sm/policy.hpp"

namespace warpsim::sm {
namespace {

/// Splits the slots into groups, and goes round the warps of one group until all of them are blocked. The
/// groups thus reach their loads at different times. Later groups fill the cycles that it leaves.
class TwoLevel : public Policy {
 public:
  explicit TwoLevel(const config::Scheduler& config) : size_(config.group_size) {}

 private:
  static constexpr unsigned kSlots = 64;

  unsigned choose(const WarpChoice& choice) override {
    while (is_blocked(favoured_, choice)) favoured_ = after(favoured_);
    unsigned first = favoured_;
    while ((choice.eligible & group(first)) == 0) first = after(first);
    return choice.next_of(choice.eligible & group(first));
  }

  bool is_blocked(unsigned first, const WarpChoice& choice) const {
    for (const unsigned slot : SetBits(choice.resident & group(first))) {
      if (!choice.is_blocked(slot)) return false;
    }
    return true;
  }

  // A group is known by its first slot.
  std::uint64_t group(unsigned first) const { return ~std::uint64_t{0} >> (kSlots - size_) << first; }
  unsigned after(unsigned first) const { return first + size_ < kSlots ? first + size_ : 0; }

  unsigned size_, favoured_ = 0;
};

const Policies::Entry<TwoLevel> kTwoLevel("two_level");

}  // namespace
}  // namespace warpsim::sm
