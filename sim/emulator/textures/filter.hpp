// From stored texels to the values that a fetch returns.
#pragma once

#include <cstddef>
#include <span>

#include "sim/emulator/textures/taps.hpp"

namespace warpsim::emulator {

Texel read_texel(const TexelFormat& format, const std::byte* bytes);
/// A border colour as that format would store it. For plain integers, the floats' bits are the value.
Texel store_colour(const TexelFormat& format, const std::array<float, 4>& colour);

/// One channel of a texel that is not filtered.
u32 convert_channel(const TexelFormat& format, unsigned channel, u32 stored);
/// One channel of whole bilinear steps, whose weights add up to kWholeWeight. Plain integers have no filter.
u32 filter_channel(const TexelFormat& format, unsigned channel, std::span<const Tap> taps,
                   const Texel* texels);

}  // namespace warpsim::emulator
