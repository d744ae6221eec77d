// A placement policy chooses the SM for a block. Each is one file in sim/gpu/policies/.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sim/config/config.hpp"
#include "sim/support/registry.hpp"

namespace warpsim::gpu {

struct SmChoice {
  std::span<const unsigned> candidates;  // one SM or more, with room; they go round from the one after `last`
  unsigned last;                         // the SM that got the previous block
  std::span<const unsigned> room;        // by SM: for further blocks of this kernel
  std::span<const unsigned> resident;    // by SM: blocks of this kernel
  std::uint64_t blocks_left = 1;         // to place, with this one
};

class PlacementPolicy {
 public:
  virtual ~PlacementPolicy() = default;
  /// Returns one of the candidates.
  virtual unsigned choose(const SmChoice& choice) = 0;
};

using PlacementPolicies = Registry<PlacementPolicy, config::Launch>;

/// Throws InputError for an unknown name.
inline std::unique_ptr<PlacementPolicy> make_placement_policy(const config::Launch& launch) {
  return PlacementPolicies::make("launch.placement", launch.placement, launch);
}

}  // namespace warpsim::gpu
