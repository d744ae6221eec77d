#include "sim/memory/replacement_policy.hpp"

namespace warpsim::memory {
namespace {

/// Evicts the least recently used line, which is what the interface does unless a policy overrides it.
const ReplacementPolicies::Entry<ReplacementPolicy> kLru("lru");

}  // namespace
}  // namespace warpsim::memory
