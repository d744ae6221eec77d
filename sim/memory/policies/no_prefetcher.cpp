#include "sim/memory/prefetcher.hpp"

namespace warpsim::memory {
namespace {

/// Prefetches nothing, which is what the interface does unless a policy overrides it.
const Prefetchers::Entry<Prefetcher> kNone("none");

}  // namespace
}  // namespace warpsim::memory
