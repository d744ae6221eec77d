#include "sim/emulator/float_formats.hpp"

#include <algorithm>
#include <limits>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {

double widen(u64 bits, FloatFormat format) {
  if (format == kF64) return as_double(bits);
  if (format == kF32) return as_float(bits);
  const u64 magnitude = bits & format.nan();
  const int exponent = static_cast<int>(magnitude >> format.fraction_bits);
  const u64 significand =
      magnitude % bit(format.fraction_bits) + (exponent != 0 ? bit(format.fraction_bits) : 0);
  const int scale = std::max(exponent, 1) - format.bias() - format.fraction_bits;
  double value = static_cast<double>(significand) *
                 as_double(static_cast<u64>(scale + kF64.bias()) << kF64.fraction_bits);
  if (magnitude > format.largest()) {
    const bool infinite = format.has_infinity && magnitude == format.infinity();
    value = infinite ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits & format.sign()) != 0 ? -value : value;
}

u64 round_to(FloatFormat format, bool negative, u64 significand, int exponent, Rounding rounding) {
  const u64 sign = negative ? format.sign() : 0;
  if (significand == 0) return sign;
  const int leading = std::max(exponent + 63 - std::countl_zero(significand), 1 - format.bias());
  const int dropped = leading - format.fraction_bits - exponent;
  const bool outward = rounding == (negative ? Rounding::Down : Rounding::Up);
  u64 kept = 0;
  if (dropped <= 0) {
    kept = significand << -dropped;
  } else if (dropped >= 64) {
    kept = outward ? 1 : 0;
  } else {
    kept = significand >> dropped;
    const u64 rest = significand % bit(dropped), half = bit(dropped - 1);
    if (rounding == Rounding::Nearest ? rest + (kept & 1) > half : outward && rest != 0) ++kept;
  }
  // The leading bit adds one to the exponent, and a carry out of the fraction another.
  const u64 magnitude = (static_cast<u64>(leading + format.bias() - 1) << format.fraction_bits) + kept;
  if (magnitude <= format.largest()) return sign | magnitude;
  return sign | (outward || rounding == Rounding::Nearest ? format.infinity() : format.largest());
}

u64 narrow(double value, FloatFormat format, Rounding rounding) {
  if (std::isnan(value)) return format.nan();
  if (std::isinf(value)) return (value < 0 ? format.sign() : 0) | format.infinity();
  const u64 bits = bits_of(value);
  const int exponent = static_cast<int>((bits & kF64.nan()) >> kF64.fraction_bits);
  const u64 significand = bits % bit(kF64.fraction_bits) + (exponent != 0 ? bit(kF64.fraction_bits) : 0);
  return round_to(format, std::signbit(value), significand,
                  std::max(exponent, 1) - kF64.bias() - kF64.fraction_bits, rounding);
}

}  // namespace warpsim::emulator
