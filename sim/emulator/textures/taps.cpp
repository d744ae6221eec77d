// docs/textures.md states these rules, which were fitted to an H100.
#include "sim/emulator/textures/taps.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/textures/cube.hpp"

namespace warpsim::emulator {
namespace {

using isa::Geometry;
using trace::kTapsPerStep;

constexpr s32 kOutside = -1;

/// NaN and subnormal numbers count as zero, and the rest stop at `limit`.
double finite(float value, double limit) {
  const u32 bits = bits_of(value);
  return is_nan(bits) ? 0 : std::clamp<double>(as_float(flush_denormal(bits)), -limit, limit);
}

s32 scaled(s32 weight, s32 fraction) { return (weight * fraction + kWholeWeight / 2) / kWholeWeight; }

/// Two neighbouring texels along one axis, and the share of the second.
struct Span {
  std::array<s32, 2> texels{};
  s32 fraction = 0;
};

s32 addressed(s64 texel, s64 size, AddressMode mode) {
  if (texel >= 0 && texel < size) return texel;
  if (mode == AddressMode::Border) return kOutside;
  if (mode == AddressMode::Clamp) return texel < 0 ? 0 : size - 1;
  const s64 period = mode == AddressMode::Wrap ? size : 2 * size;
  texel = (texel % period + period) % period;
  return texel < size ? texel : period - 1 - texel;
}

/// In 512ths of a texel, rounded down.
s64 fixed_position(float coordinate, const Image& image, unsigned axis, bool is_normalized) {
  constexpr double kFar = 1 << 24;  // whole and even from here on
  if (!is_normalized) return static_cast<s64>(std::floor(finite(coordinate, kFar) * 2 * kWholeWeight));
  const u32 size = image.size[axis], longest = std::ranges::max(image.size);
  const unsigned bits = longest <= 1 << 13 ? 21 : longest <= 1 << 16 ? 22 : 23;
  const auto fixed = static_cast<s64>(std::floor(finite(coordinate, kFar) * (1 << bits)));
  return ((fixed >> bits) * size << 9) + ((fixed & ((1 << bits) - 1)) * size >> (bits - 9));
}

class TapFinder {
 public:
  TapFinder(const Texture& texture, const Lookup& lookup, bool gathers)
      : texture_(texture),
        sampler_(texture.sampler),
        lookup_(lookup),
        gathers_(gathers),
        filters_(gathers || sampler_.filters_texels),
        is_cube_(texture.geometry == Geometry::Cube) {
    const u32 faces = is_cube_ ? kCubeFaces : 1;
    first_layer_ = std::min(lookup.layer, texture.levels[0].layers / faces - 1) * faces;
    if (!is_cube_) return;
    Vector3 direction;
    std::ranges::transform(lookup.position, direction.begin(), [](float one) { return finite(one, 1); });
    const FacePoint<float> point = on_face(direction);
    face_ = point.face;
    lookup_.position = {point.across, point.down, 0};
  }

  void add_level(const Image& image, s32 weight, Taps& taps) const {
    const Span x = span(image, 0), y = texture_.geometry == Geometry::Line ? Span{} : span(image, 1);
    if (texture_.geometry != Geometry::Volume)
      return add_step(image, x, y, first_layer_ + face_, weight, true, taps);
    const Span z = span(image, 2);
    const s32 nearer = scaled(weight, kWholeWeight - z.fraction);
    add_step(image, x, y, z.texels[0], nearer, true, taps);
    if (filters_) add_step(image, x, y, z.texels[1], weight - nearer, z.fraction != 0, taps);
  }

 private:
  bool crosses_faces() const { return is_cube_ && sampler_.is_seamless && filters_; }

  Span span(const Image& image, unsigned axis) const {
    const s64 size = image.size[axis];
    const float coordinate = lookup_.position[axis];
    // A face runs from -1 to 1.
    const s64 position =
        (is_cube_ ? fixed_position(coordinate / 2, image, axis, true) + size * kWholeWeight
                  : fixed_position(coordinate, image, axis, sampler_.has_normalized_coordinates)) +
        s64{lookup_.offsets[axis]} * 2 * kWholeWeight;
    const AddressMode mode =
        is_cube_ && sampler_.is_seamless ? AddressMode::Clamp : sampler_.address_modes[axis];
    if (!filters_) return {{addressed(position >> 9, size, mode), kOutside}};

    s64 start = (position + 1 - kWholeWeight) >> 1;
    if (mode == AddressMode::Clamp && !gathers_ && !crosses_faces())
      start = std::clamp<s64>(start, 0, (size - 1) * kWholeWeight);
    const auto texel = [&](s64 index) {
      return crosses_faces() ? static_cast<s32>(index) : addressed(index, size, mode);
    };
    return {{texel(start >> 8), texel((start >> 8) + 1)}, static_cast<s32>(start & (kWholeWeight - 1))};
  }

  void add_step(const Image& image, const Span& x, const Span& y, s32 slice, s32 weight, bool is_read,
                Taps& taps) const {
    const s32 right = scaled(weight, x.fraction);
    const s32 first = scaled(weight - right, kWholeWeight - y.fraction), last = scaled(right, y.fraction);
    const std::array weights{first, right - last, weight - right - first, last};
    const std::span<Tap, kTapsPerStep> step(&taps.taps[taps.count], kTapsPerStep);
    taps.count += kTapsPerStep;
    for (unsigned i = 0; i < kTapsPerStep; ++i) {
      step[i].weight = weights[i];
      step[i].is_read = is_read && (i % 2 == 0 || x.fraction != 0) && (i / 2 == 0 || y.fraction != 0);
      if (step[i].is_read || gathers_ || crosses_faces())
        step[i].address = texel_address(image, x.texels[i % 2], y.texels[i / 2], slice);
    }
    if (crosses_faces()) share_out_corner(step);
  }

  u64 texel_address(const Image& image, s32 x, s32 y, s32 slice) const {
    if (crosses_faces()) {
      // In half texels from the face's centre, where a texel beyond an edge points at the next face.
      const auto size = static_cast<s32>(image.size[0]);
      const FacePoint<s32> point{face_, 2 * x + 1 - size, 2 * y + 1 - size};
      if (std::abs(point.across) > size && std::abs(point.down) > size) return Tap::kBorder;
      const FacePoint<s32> moved = on_face(direction_of(point, size));
      x = std::min((moved.across + size) / 2, size - 1);
      y = std::min((moved.down + size) / 2, size - 1);
      slice = first_layer_ + moved.face;
    }
    if (x == kOutside || y == kOutside || slice == kOutside) return Tap::kBorder;
    return image.address_of(x * image.texel_bytes, y, slice);
  }

  /// Only three texels meet at a cube's corner, and they share the weight of the fourth.
  static void share_out_corner(std::span<Tap, kTapsPerStep> step) {
    for (unsigned i = 0; i < kTapsPerStep; ++i) {
      if (step[i].address != Tap::kBorder) continue;
      const u32 third = (step[i].weight + 1) / 3;
      step[i ^ 1].weight += third;
      step[i ^ 2].weight += third;
      step[i ^ 3].weight += step[i].weight - 2 * third;
      step[i] = {};
    }
  }

  const Texture& texture_;
  const Sampler& sampler_;
  Lookup lookup_;
  bool gathers_, filters_, is_cube_;
  u32 first_layer_ = 0, face_ = 0;
};

/// The hardware's estimate, without a square root.
float rough_length(Vector3 vector) {
  for (float& part : vector) part = std::abs(part);
  std::ranges::sort(vector);
  return vector[2] + vector[1] * 11 / 32 + vector[0] / 4;
}

}  // namespace

s32 fixed_level(float level) { return static_cast<s32>(finite(level, 256) * kWholeWeight); }

s32 level_of_gradients(const Texture& texture, const Vector3& across, const Vector3& down) {
  // The sides and the diagonals of a pixel, in texels.
  std::array<Vector3, 4> vectors{};
  const TexelExtent& size = texture.levels[0].size;
  for (unsigned axis = 0; axis < isa::coordinate_count(texture.geometry); ++axis) {
    const double texels = texture.geometry == Geometry::Cube ? size[0] / 2.0 : size[axis];
    constexpr double kSteepest = 1 << 20;
    const auto a = static_cast<float>(finite(across[axis], kSteepest) * texels),
               b = static_cast<float>(finite(down[axis], kSteepest) * texels);
    vectors[0][axis] = a;
    vectors[1][axis] = b;
    vectors[2][axis] = (a + b) * 11 / 16;
    vectors[3][axis] = (a - b) * 11 / 16;
  }
  const u32 longest = bits_of(rough_length(std::ranges::max(vectors, {}, rough_length)));
  // A table of logarithms, by eight bits of the fraction.
  const u32 index = longest >> 15 & 0xff;
  const double fraction = index == 0 ? 0 : std::log2(1 + (index + 0.375) / 256) * kWholeWeight + 0.6;
  return (static_cast<s32>(longest >> 23) - kF32.bias()) * kWholeWeight +
         std::min(static_cast<s32>(fraction), kWholeWeight - 1);
}

Taps filter_taps(const Texture& texture, const Lookup& lookup) {
  const Sampler& sampler = texture.sampler;
  s32 level = 0;
  if (texture.levels.size() > 1) {
    level = std::min(lookup.level + fixed_level(sampler.level_bias), fixed_level(sampler.most_level));
    level = std::clamp<s32>(std::max(level, fixed_level(sampler.least_level)), 0,
                            (texture.levels.size() - 1) * kWholeWeight);
  }
  s32 coarser = level % kWholeWeight;
  if (!sampler.filters_levels) {
    coarser = coarser < kWholeWeight / 2 ? 0 : kWholeWeight;
  } else if (sampler.narrows_level_blend && sampler.anisotropy > 1) {
    const auto [start, quarters] = sampler.anisotropy >= 8   ? std::pair(64, 8)
                                   : sampler.anisotropy >= 4 ? std::pair(54, 7)
                                                             : std::pair(42, 6);
    coarser = std::clamp((coarser - start) * quarters / 4, 0, kWholeWeight);
  }

  Taps taps;
  const TapFinder finder(texture, lookup, false);
  const Image* finer = &texture.levels[level / kWholeWeight];
  if (coarser != kWholeWeight) finder.add_level(finer[0], kWholeWeight - coarser, taps);
  if (coarser != 0) finder.add_level(finer[1], coarser, taps);
  if (!sampler.filters_texels && taps.count == kTapsPerStep) taps.count = 1;
  return taps;
}

Taps gather_taps(const Texture& texture, const Lookup& lookup) {
  Taps taps;
  TapFinder(texture, lookup, true).add_level(texture.levels[0], kWholeWeight, taps);
  return taps;
}

}  // namespace warpsim::emulator
