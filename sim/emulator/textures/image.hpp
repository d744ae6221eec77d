// Where the texels of one mipmap level lie in global memory.
#pragma once

#include <array>

#include "sim/emulator/lanes.hpp"
#include "sim/trace/texel_access.hpp"

namespace warpsim::emulator {

/// Across, down and deep.
using TexelExtent = std::array<u32, 3>;

struct Image {
  u64 address = 0;
  trace::TexelLayout layout = trace::TexelLayout::Linear;
  u32 texel_bytes = 4;
  TexelExtent size{1, 1, 1};
  u32 layers = 1;  // six for each cube
  u32 pitch = 0;   // of a pitched image

  /// Of a tiled image.
  u64 bytes() const;
  /// `x` counts bytes. A volume has slices, and any other image has layers.
  u64 address_of(u32 x, u32 y, u32 slice_or_layer) const;
  u64 row_bytes() const { return u64{size[0]} * texel_bytes; }
  u32 slices_or_layers() const { return size[2] * layers; }
};

}  // namespace warpsim::emulator
