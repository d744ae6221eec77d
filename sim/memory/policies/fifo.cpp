#include "sim/memory/replacement_policy.hpp"

namespace warpsim::memory {
namespace {

/// Evicts the line that came in first, since a hit does not move a line up the stack.
class FirstInFirstOut : public ReplacementPolicy {
  Recency on_hit(const CacheAccess& /*access*/, std::uint32_t /*position*/) override {
    return Recency::Unchanged;
  }
};

const ReplacementPolicies::Entry<FirstInFirstOut> kFifo("fifo");

}  // namespace
}  // namespace warpsim::memory
