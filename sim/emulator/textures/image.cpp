// CUDA arrays are block-linear: a block is a stack of tiles, down a plane or through a volume, and blocks lie
// in rows. The stacks' heights are those that explain the sizes of an H100's arrays.
#include "sim/emulator/textures/image.hpp"

#include <algorithm>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using trace::kTileBytes;
using trace::kTileHeight;
using trace::kTileWidth;
using trace::TexelLayout;

struct Tiling {
  explicit Tiling(const Image& image)
      : is_volume(image.layout == TexelLayout::TiledVolume),
        columns(divide_up(image.row_bytes(), kTileWidth)),
        rows(divide_up(image.size[1], kTileHeight)),
        stack(std::min(std::bit_ceil(is_volume ? image.size[2] : rows), 16U)) {
    if (!is_volume) rows = (rows + stack - 1) & -stack;
  }

  /// The number of the tile in a column and row.
  u64 tile(u32 column, u32 row, u32 slice) const {
    const u32 in_stack = (is_volume ? slice : row) & (stack - 1);
    if (is_volume)
      return (u64{slice - in_stack} * rows + u64{row} * stack) * columns + column * stack + in_stack;
    return (u64{slice} * rows + row - in_stack) * columns + column * stack + in_stack;
  }

  bool is_volume;
  u32 columns, rows, stack;
};

}  // namespace

u64 Image::bytes() const {
  const Tiling tiling(*this);
  return tiling.tile(0, 0, tiling.is_volume ? round_up(size[2], tiling.stack) : layers) * kTileBytes;
}

u64 Image::address_of(u32 x, u32 y, u32 slice_or_layer) const {
  if (layout < TexelLayout::Tiled) return address + u64{y} * pitch + x;
  return address + Tiling(*this).tile(x / kTileWidth, y / kTileHeight, slice_or_layer) * kTileBytes +
         trace::offset_in_tile(x, y);
}

}  // namespace warpsim::emulator
