#include "sim/emulator/tile.hpp"

#include <algorithm>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

/// How a tile goes along one dimension: from `at` in steps, and from `end` back to `restart` with a carry.
struct Walk {
  s64 at = 0, restart = 0, end = 0, step = 1;
  s64 offset = 0;  // from there to the element
};

Walk walk_along(const TensorMap& map, unsigned dimension, s64 start, u32 offsets) {
  const s64 step = map.steps[dimension];
  if (!map.is_im2col) return {start, start, start + map.box[dimension], step};
  if (dimension == map.rank - 1) return {start, start, start + map.pixels + 1};  // the images of the batch
  const unsigned bits = map.pixel_bits(), shift = bits * (dimension - 1);
  const auto corner = [&](u32 packed) { return static_cast<s32>(extend(packed >> shift, bits, true)); };
  return {start, corner(map.lower_corner), static_cast<s64>(map.sizes[dimension]) + corner(map.upper_corner),
          step, extend(offsets >> shift, bits, false)};
}

u64 row_count(const TensorMap& map) {
  if (map.is_im2col) return map.pixels;
  u64 count = 1;
  for (unsigned i = 1; i < map.rank; ++i) count *= divide_up(map.box[i], map.steps[i]);
  return count;
}

}  // namespace

u64 Tile::bytes_of(const TensorMap& map) { return row_count(map) * map.box[0] * map.element_bytes(); }

Tile::Tile(const TensorMap& map, const Coordinates& start, u32 offsets)
    : row_bytes(map.box[0] * map.element_bytes()), rows(row_count(map), kOutside) {
  const s64 first = std::max(start[0], 0);
  const s64 end = std::min(s64{start[0]} + map.box[0], static_cast<s64>(map.sizes[0]));
  if (first >= end) return;
  before = (first - start[0]) * map.element_bytes();
  inside = (end - first) * map.element_bytes();

  std::array<Walk, TensorMap::kMaxRank> walks;
  for (unsigned i = 1; i < map.rank; ++i) walks[i] = walk_along(map, i, start[i], offsets);
  for (u64& row : rows) {
    u64 address = map.address + first * map.element_bytes();
    bool is_inside = true, carries = true;
    for (unsigned i = 1; i < map.rank; ++i) {
      Walk& walk = walks[i];
      const auto place = static_cast<u64>(walk.at + walk.offset);
      is_inside &= place < map.sizes[i];
      address += place * map.strides[i - 1];
      if (!carries) continue;
      walk.at += walk.step;
      carries = walk.at >= walk.end;
      if (carries) walk.at = walk.restart;
    }
    if (is_inside) row = address;
  }
}

std::vector<trace::Box> Tile::boxes() const {
  std::vector<trace::Box> found;
  u64 previous = kOutside;
  for (const u64 row : rows) {
    if (row == kOutside) continue;
    trace::Box::Extent* run = previous <= row ? found.back().extents.data() : nullptr;
    if (run != nullptr && (run->count == 1 || run->stride == row - previous)) {
      *run = {run->count + 1, row - previous};
    } else {
      found.push_back({row, inside});
    }
    previous = row;
  }
  return found;
}

}  // namespace warpsim::emulator
