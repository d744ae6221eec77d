// docs/textures.md states this arithmetic, which was fitted to an H100.
#include "sim/emulator/textures/filter.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/emulator/float_formats.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using trace::kTapsPerStep;

/// significand * 2^(exponent - kept bits), where a significand has at most the kept bits and a sign.
struct Real {
  s32 significand;
  s32 exponent;
};

struct RealFormat {
  FloatFormat result;
  unsigned kept_bits;  // of the largest texel of a step
};

constexpr unsigned kGuardBits = 4, kSrgbBits = 8;

double srgb_to_linear(unsigned code) {
  const double value = code / 255.0;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// Eight codes in a row share an exponent.
const std::array<Real, 256>& srgb_table() {
  static const auto table = [] {
    std::array<Real, 256> values{};
    for (unsigned code = 0; code < values.size(); ++code) {
      const int exponent = std::max(std::ilogb(srgb_to_linear(code | 7)) + 1, -6);
      values[code] = {static_cast<s32>(std::lround(std::ldexp(srgb_to_linear(code), kSrgbBits - exponent))),
                      exponent};
    }
    return values;
  }();
  return table;
}

/// Alpha is linear, and so is the second of two channels.
bool is_srgb(const TexelFormat& format, unsigned channel) {
  return format.is_srgb && channel < std::max(format.channels - 1U, 1U);
}

s32 largest_integer(const TexelFormat& format, unsigned bits) {
  return (1 << (format.kind == ChannelKind::Signed ? bits - 1 : bits)) - 1;
}

u32 normalized(s32 value, s32 largest) {
  return bits_of(static_cast<float>(std::max(value, -largest)) / static_cast<float>(largest));
}

/// Sums have 16 bits, whatever the texels have.
u32 filter_integers(const TexelFormat& format, unsigned channel, std::span<const Tap> taps,
                    const Texel* texels) {
  s32 sum = 0;
  for (std::size_t i = 0; i < taps.size(); ++i) sum += static_cast<s32>(texels[i][channel] * taps[i].weight);
  if (format.bits == 16) {
    sum = (sum + 128) >> 8;
  } else if (format.kind == ChannelKind::Unsigned) {
    sum += (sum + 128) >> 8;
  } else {
    sum += ((sum >> 4) + (sum >> 12) + 4) >> 3;
  }
  return normalized(sum, largest_integer(format, 16));
}

/// Subnormal floats count as zero, but subnormal halves do not.
Real unpack(u32 bits, FloatFormat format) {
  const s32 field = (bits & format.nan()) >> format.fraction_bits;
  s32 significand = bits & (bit(format.fraction_bits) - 1);
  if (field != 0) {
    significand |= 1 << format.fraction_bits;
  } else if (format == kF32) {
    significand = 0;
  }
  significand <<= kGuardBits;
  return {(bits & format.sign()) != 0 ? -significand : significand, std::max(field, 1) - format.bias() + 1};
}

/// value * 2^(exponent - kept bits) / kWholeWeight.
struct PartialSum {
  static constexpr s32 kLowest = -1000;

  s64 value = 0;
  s32 exponent = kLowest;
};

/// Sums meet at an exponent that goes in fours, and lose the bits below it.
PartialSum add_aligned(std::initializer_list<PartialSum> parts) {
  PartialSum total{0, ((std::ranges::max(parts, {}, &PartialSum::exponent).exponent + 2) & ~3) - 2};
  for (const PartialSum& part : parts)
    total.value += part.value << 3 >> std::min(total.exponent + 3 - part.exponent, 63);
  return total;
}

/// Each step cuts its texels off below the kept bits of the largest. Ties round away from zero.
template <class Unpack>
double weighted_sum(RealFormat format, std::span<const Tap> taps, Unpack real_of_tap) {
  std::array<PartialSum, trace::kMaxFilterSteps> steps{};
  for (unsigned first = 0; first < taps.size(); first += kTapsPerStep) {
    PartialSum& step = steps[first / kTapsPerStep];
    std::array<Real, kTapsPerStep> reals{};
    for (unsigned i = 0; i < kTapsPerStep; ++i) {
      reals[i] = taps[first + i].weight != 0 ? real_of_tap(first + i) : Real{0, PartialSum::kLowest};
      step.exponent = std::max(step.exponent, reals[i].exponent);
    }
    for (unsigned i = 0; i < kTapsPerStep; ++i) {
      const s64 kept = std::abs(reals[i].significand) >> std::min(step.exponent - reals[i].exponent, 31);
      step.value += (reals[i].significand < 0 ? -kept : kept) * taps[first + i].weight;
    }
  }
  const PartialSum total = add_aligned({add_aligned({steps[0], steps[1]}), steps[2], steps[3]});

  const u64 magnitude = std::abs(total.value);
  const s32 last_place = total.exponent - static_cast<s32>(format.kept_bits) - 8;
  const s32 width = std::max<s32>(std::bit_width(magnitude), 2 - format.result.bias() - last_place);
  const s32 dropped = std::clamp(width - format.result.fraction_bits - 1, 0, 63);
  const auto rounded = static_cast<double>((magnitude + (bit(dropped) >> 1)) >> dropped);
  return std::ldexp(total.value < 0 ? -rounded : rounded, last_place + dropped);
}

u32 filter_floats(FloatFormat format, unsigned channel, std::span<const Tap> taps, const Texel* texels) {
  double infinities = 0;
  bool all_negative = true;
  for (std::size_t i = 0; i < taps.size(); ++i) {
    if (!taps[i].is_read) continue;
    const u32 bits = texels[i][channel];
    if ((bits & format.infinity()) == format.infinity()) infinities += widen(bits, format);
    all_negative &= (bits & format.sign()) != 0;
  }
  if (std::isnan(infinities)) return kFloatNan & ~(bit(kF32.fraction_bits - format.fraction_bits) - 1);
  if (infinities != 0) return bits_of(static_cast<float>(infinities));
  const double sum = weighted_sum({format, format.fraction_bits + 1 + kGuardBits}, taps,
                                  [&](unsigned tap) { return unpack(texels[tap][channel], format); });
  return flush_denormal(bits_of(static_cast<float>(sum))) | (all_negative ? kFloatSign : 0);
}

u32 store_channel(const TexelFormat& format, unsigned channel, float value) {
  const bool is_signed = format.kind == ChannelKind::Signed;
  if (format.kind == ChannelKind::Float)
    return format.bits == 16 ? narrow(value, kF16, Rounding::Zero) : bits_of(value);
  if (!format.is_normalized) return extend(bits_of(value), format.bits, is_signed);
  if (std::isnan(value)) return 0;
  const double limited = std::clamp<double>(value, is_signed ? -1 : 0, 1);
  if (is_srgb(format, channel)) {
    unsigned code = 0;
    while (code < 255 && srgb_to_linear(code) + srgb_to_linear(code + 1) < 2 * limited) ++code;
    return code;
  }
  const s32 largest = largest_integer(format, format.bits);
  const double steps = (largest + 1) << kGuardBits;
  return static_cast<s32>(std::ceil(std::trunc(limited * steps) / steps * largest - 0.5));
}

}  // namespace

Texel read_texel(const TexelFormat& format, const std::byte* bytes) {
  Texel texel{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    const auto read = [&](auto value) {
      std::memcpy(&value, bytes + channel * sizeof value, sizeof value);
      return extend(value, format.bits, format.kind == ChannelKind::Signed);
    };
    texel[channel] = format.bits == 32 ? read(u32{}) : format.bits == 16 ? read(u16{}) : read(u8{});
  }
  return texel;
}

Texel store_colour(const TexelFormat& format, const std::array<float, 4>& colour) {
  Texel texel{};
  for (unsigned channel = 0; channel < format.channels; ++channel)
    texel[channel] = store_channel(format, channel, colour[channel]);
  return texel;
}

u32 convert_channel(const TexelFormat& format, unsigned channel, u32 stored) {
  if (format.kind == ChannelKind::Float) return format.bits == 16 ? bits_of(half_to_float(stored)) : stored;
  if (!format.is_normalized) return stored;
  if (!is_srgb(format, channel))
    return normalized(static_cast<s32>(stored), largest_integer(format, format.bits));
  const Real real = srgb_table()[stored];
  return bits_of(
      std::ldexp(static_cast<float>(real.significand), real.exponent - static_cast<s32>(kSrgbBits)));
}

u32 filter_channel(const TexelFormat& format, unsigned channel, std::span<const Tap> taps,
                   const Texel* texels) {
  if (format.kind == ChannelKind::Float)
    return filter_floats(format.bits == 16 ? kF16 : kF32, channel, taps, texels);
  if (!format.is_normalized) return texels[0][channel];
  if (!is_srgb(format, channel)) return filter_integers(format, channel, taps, texels);
  return bits_of(static_cast<float>(weighted_sum(
      {kF16, kSrgbBits}, taps, [&](unsigned tap) { return srgb_table()[texels[tap][channel]]; })));
}

}  // namespace warpsim::emulator
