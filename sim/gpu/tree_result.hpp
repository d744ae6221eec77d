#pragma once

#include "sim/gpu/gpu.hpp"

namespace warpsim::gpu {

/// A launch by the host together with its children, as Nsight Compute counts them.
struct TreeResult {
  engine::Time duration = 0;
  metrics::Counters counters;
  metrics::DeviceRuntimeUse use;
};

/// Of a launch that `gpu` has counted, in cycles of `period`.
TreeResult sum_tree(const Gpu& gpu, std::uint32_t root, engine::Time period);

}  // namespace warpsim::gpu
