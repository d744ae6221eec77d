// What the addresses of a texture or surface instruction do not say. It is the step's argument.
#pragma once

#include <bit>
#include <cstdint>

namespace warpsim::trace {

enum class TexelLayout : std::uint8_t {
  Linear,
  Pitched,
  Tiled,
  TiledVolume,  // the tiles of neighbouring slices follow each other
};

/// A bilinear step weighs 2 x 2 texels, x first. A fetch has a step for each slice of each mipmap level.
inline constexpr unsigned kTapsPerStep = 4, kMaxFilterSteps = 4;

/// A tile is 64 bytes of 8 rows. Its sectors are 16 bytes of 2 rows, and its lines 32 bytes of 4.
inline constexpr unsigned kTileWidth = 64, kTileHeight = 8, kTileBytes = kTileWidth * kTileHeight;
inline constexpr unsigned kTileRunBytes = 16;  // of one row that lie together

constexpr std::uint32_t offset_in_tile(std::uint32_t x, std::uint32_t y) {
  return (x & 15) | (y & 3) << 4 | (x & 16) << 2 | (y & 4) << 5 | (x & 32) << 3;
}

struct TexelAccess {
  static constexpr unsigned kPitchUnit = 32;

  TexelLayout layout = TexelLayout::Linear;
  unsigned bytes = 4;  // at each address: a power of two up to 16
  bool is_filtered = false;
  bool is_wide = false;  // a lane gets more than two channels of 32 bits
  /// A bit for each tap that has an access, in their order.
  std::uint32_t taps = 1;
  std::uint32_t pitch = 0;  // of a pitched texture, which has only one step

  constexpr std::uint32_t encode() const {
    return static_cast<unsigned>(layout) | std::countr_zero(bytes) << 2 | unsigned{is_filtered} << 5 |
           unsigned{is_wide} << 6 | (taps | pitch / kPitchUnit << kTapsPerStep) << 7;
  }

  static constexpr TexelAccess decode(std::uint32_t argument) {
    const auto layout = static_cast<TexelLayout>(argument & 3);
    const std::uint32_t rest = argument >> 7;
    const bool is_pitched = layout == TexelLayout::Pitched;
    return {layout,
            (argument & 16) != 0 ? 16 : 1U << (argument >> 2 & 3),
            (argument & 32) != 0,
            (argument & 64) != 0,
            rest & (is_pitched ? 0xf : 0xffff),
            is_pitched ? (rest >> kTapsPerStep) * kPitchUnit : 0};
  }
};

}  // namespace warpsim::trace
