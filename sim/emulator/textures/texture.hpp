// What the handle of a texture or surface object stands for.
#pragma once

#include <array>
#include <vector>

#include "sim/emulator/textures/image.hpp"
#include "sim/isa/texture.hpp"

namespace warpsim::emulator {

/// A handle's bits above these name a sampler on a GPU, and are ignored.
inline constexpr u32 kTextureHandles = 1 << 20;

enum class ChannelKind : u8 { Signed, Unsigned, Float };

struct TexelFormat {
  ChannelKind kind = ChannelKind::Float;
  u8 bits = 32;  // of a channel
  u8 channels = 1;
  bool is_normalized = false;  // integers read as floats, from 0 or -1 to 1
  bool is_srgb = false;

  u32 bytes() const { return bits / 8 * channels; }
};

/// Each channel's bits as stored, with the sign of an integer extended; or the registers of a result.
using Texel = std::array<u32, 4>;

enum class AddressMode : u8 { Wrap, Clamp, Mirror, Border };

struct Sampler {
  std::array<AddressMode, 3> address_modes{AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp};
  bool has_normalized_coordinates = false;
  bool filters_texels = false, filters_levels = false;
  bool is_seamless = false;  // a cube's faces are filtered with their neighbours
  u32 anisotropy = 1;
  bool narrows_level_blend = false;  // with anisotropy, levels mix only in the middle between them
  float level_bias = 0, least_level = 0, most_level = 0;
  Texel border{};  // as stored
};

/// A surface uses only its one level.
struct Texture {
  isa::Geometry geometry = isa::Geometry::Line;
  bool is_layered = false;
  TexelFormat format;
  std::vector<Image> levels;
  Sampler sampler;
};

}  // namespace warpsim::emulator
