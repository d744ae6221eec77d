// The largest textures and surfaces. Compute capabilities 8.0 to 9.0 have the same, which an H100 reported.
#pragma once

#include "frontend/runtime/cuda.hpp"

namespace warpsim::runtime {

/// The attribute still gives an older, lower limit.
inline constexpr int kMaxLinearWidth = 1 << 30, kMaxLinearWidthAttribute = 1 << 28;
inline constexpr int kTextureAlignment = 512;

void set_texture_limits(cudaDeviceProp& device);
/// Properties in which only those limits are set.
const cudaDeviceProp& texture_limits();
/// 0 for any other attribute.
int texture_limit(cudaDeviceAttr attribute);

}  // namespace warpsim::runtime
