// From a fetch's coordinates to the texels that it weighs, in the hardware's fixed-point arithmetic.
#pragma once

#include <array>

#include "sim/emulator/textures/texture.hpp"

namespace warpsim::emulator {

using Vector3 = std::array<float, 3>;

/// Weights, and fractions of a texel or a level, count in 256ths.
inline constexpr s32 kWholeWeight = 256;

struct Lookup {
  Vector3 position{};  // of a cube, with the largest coordinate scaled to 1 or -1
  u32 layer = 0;
  s32 level = 0;  // in 256ths, before the sampler's bias and limits
  std::array<s32, 3> offsets{};
};

struct Tap {
  static constexpr u64 kBorder = 0;

  u64 address = kBorder;
  u32 weight = 0;
  bool is_read = false;  // also if its weight has been rounded to 0, where only a NaN or an infinity shows
};

struct Taps {
  std::array<Tap, trace::kMaxFilterSteps * trace::kTapsPerStep> taps;
  unsigned count = 0;  // a whole number of steps, or 1 if nothing is filtered
};

/// The level that a program names, in 256ths.
s32 fixed_level(float level);
/// Likewise, for how far the position moves from one pixel to the next across and down.
s32 level_of_gradients(const Texture& texture, const Vector3& across, const Vector3& down);

Taps filter_taps(const Texture& texture, const Lookup& lookup);
/// The four texels of a bilinear step at the first level, without weights.
Taps gather_taps(const Texture& texture, const Lookup& lookup);

}  // namespace warpsim::emulator
