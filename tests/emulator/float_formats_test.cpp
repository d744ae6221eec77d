#include "sim/emulator/float_formats.hpp"

#include <rapidcheck.h>

#include "tests/support/catch.hpp"

namespace warpsim::emulator {

TEST_CASE("The branchless conversions agree with the general ones") {
  bool agree = true;
  for (u32 half = 0; half <= 0xffff; ++half) {
    const u32 bits = bits_of(half_to_float(half));
    agree = agree && (is_nan(bits) ? std::isnan(widen(half, kF16)) : widen(half, kF16) == as_float(bits));
    // Each half, the tie above it, and the floats on both sides of that tie.
    for (const u32 near : {bits, bits + 0xfff, bits + 0x1000, bits + 0x1001, half << 16 | 0x8000}) {
      agree = agree && float_to_half(near) == narrow(as_float(near), kF16, Rounding::Nearest) &&
              float_to_bf16(near) == narrow(as_float(near), kBf16, Rounding::Nearest);
    }
  }
  CHECK(agree);
}

TEST_CASE("Rounding down and up bracket a number, and rounding to nearest agrees with the host") {
  CHECK(rc::check([](s64 significand, std::int8_t exponent) {
    const double value = std::ldexp(static_cast<double>(significand), exponent - 60);
    RC_ASSERT(narrow(value, kF32, Rounding::Nearest) == bits_of(static_cast<float>(value)));
    for (const FloatFormat format : {kF32, kF16, kBf16, kE5m2}) {
      const u64 down = narrow(value, format, Rounding::Down), up = narrow(value, format, Rounding::Up);
      RC_ASSERT(widen(down, format) <= value);
      RC_ASSERT(value <= widen(up, format));
      RC_ASSERT((value < 0 ? down - up : up - down) <= 1U);
    }
  }));
}

}  // namespace warpsim::emulator
