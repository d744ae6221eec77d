// The GPU's floating-point formats, and exact rounding into them.
#pragma once

#include <bit>
#include <cmath>

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

enum class Rounding : u8 { Nearest, Zero, Down, Up };

struct FloatFormat {
  u8 exponent_bits = 8, fraction_bits = 23;
  bool has_infinity = true;  // otherwise only the highest pattern is not a number

  constexpr unsigned bits() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr u64 sign() const { return u64{1} << (bits() - 1); }
  /// The NaN that instructions make.
  constexpr u64 nan() const { return sign() - 1; }
  constexpr u64 infinity() const { return has_infinity ? nan() >> fraction_bits << fraction_bits : nan(); }
  constexpr u64 largest() const { return infinity() - 1; }
  constexpr bool operator==(const FloatFormat&) const = default;
};

inline constexpr FloatFormat kF64{11, 52}, kF32{8, 23}, kTf32{8, 10}, kF16{5, 10}, kBf16{8, 7};
inline constexpr FloatFormat kE5m2{5, 2}, kE4m3{4, 3, false};

/// Exact. Bits above the format's are ignored.
double widen(u64 bits, FloatFormat format);
/// Rounds significand * 2^exponent.
u64 round_to(FloatFormat format, bool negative, u64 significand, int exponent, Rounding rounding);
u64 narrow(double value, FloatFormat format, Rounding rounding);

// The common cases, without branches so that loops over them vectorise.

inline constexpr u32 kFloatSign = 0x80000000;
inline constexpr u32 kFloatNan = 0x7fffffff;

inline float as_float(u32 bits) { return std::bit_cast<float>(bits); }
inline double as_double(u64 bits) { return std::bit_cast<double>(bits); }
inline u32 bits_of(float value) { return std::bit_cast<u32>(value); }
inline u64 bits_of(double value) { return std::bit_cast<u64>(value); }

inline bool is_nan(u32 bits) { return static_cast<s32>(bits & ~kFloatSign) > 0x7f800000; }
inline u32 canonical(float value) { return pick(is_nan(bits_of(value)), kFloatNan, bits_of(value)); }
inline u32 flush_denormal(u32 bits) { return pick((bits & 0x7f800000) == 0, bits & kFloatSign, bits); }

/// To the range from 0 to 1, with NaN as 0.
inline u32 saturate(u32 bits) {
  constexpr s32 kOne = 0x3f800000;
  return pick(is_nan(bits) | (static_cast<s32>(bits) < 0), 0,
              pick(static_cast<s32>(bits) > kOne, kOne, bits));
}

/// From the low 16 bits.
inline float half_to_float(u32 half) {
  const s32 magnitude = static_cast<s32>(half & 0x7fff);
  const u32 normal = (magnitude << 13) + pick(magnitude >= 0x7c00, 224U << 23, 112U << 23);
  const u32 denormal = bits_of(static_cast<float>(magnitude) * 0x1p-24F);
  return as_float(pick(magnitude < 0x400, denormal, normal) | (half & 0x8000) << 16);
}

/// To nearest.
inline u32 float_to_half(u32 bits) {
  const s32 magnitude = static_cast<s32>(bits & ~kFloatSign);
  // Next to a half, a float's last place is as large as a denormal half's, so the sum does the rounding.
  const u32 denormal = bits_of(as_float(magnitude) + 0.5F) - bits_of(0.5F);
  const u32 normal = (static_cast<u32>(magnitude) - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const u32 rounded = pick(magnitude >= 143 << 23, 0x7c00, pick(magnitude < 113 << 23, denormal, normal));
  return pick(is_nan(bits), 0x7fff, rounded | (bits >> 16 & 0x8000));
}

/// To nearest.
inline u32 float_to_bf16(u32 bits) {
  return pick(is_nan(bits), 0x7fff, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

}  // namespace warpsim::emulator
