#include "sim/memory/replacement_policy.hpp"

namespace warpsim::memory {
namespace {

/// Bimodal insertion: only one new line in 32 goes to the top of the LRU stack, and the rest to its bottom.
/// A loop that is larger than the cache then keeps part of its lines, where LRU would keep none.
class Bimodal : public ReplacementPolicy {
  Recency on_insert(const CacheAccess& /*access*/, std::uint32_t /*position*/) override {
    return ++insertions_ % 32 == 0 ? Recency::MostRecent : Recency::LeastRecent;
  }

  unsigned insertions_ = 0;
};

const ReplacementPolicies::Entry<Bimodal> kBimodal("bimodal");

}  // namespace
}  // namespace warpsim::memory
