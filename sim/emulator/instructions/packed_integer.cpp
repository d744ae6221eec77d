// Minima and maxima, dot products and absolute differences, on words or on the halves and bytes in them.
#include <algorithm>

#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct Extremum {
  enum class Inputs : u8 { Two, Three, SumAndOne };

  Inputs inputs;
  bool is_unsigned, halves, clamps_at_zero;
};

/// The condition chooses the minimum. Each half's predicate tells whether the first operand won or tied.
void extremum(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Extremum>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]), c = warp.read(op.sources[2]);
  const LaneMask minimum = warp.test(op.conditions[0]);
  const u32 bias = options.is_unsigned ? 0x80000000 : 0, kept = options.halves ? 0xffff0000 : ~0U;
  const u32 a_one = op.sources[0].negated ? -kept : 0, b_one = op.sources[1].negated ? -kept : 0;
  const bool sums = options.inputs == Extremum::Inputs::SumAndOne,
             three = options.inputs == Extremum::Inputs::Three;
  Lanes result{}, first_wins;
  // Each part is worked on at the top of a word.
  for (unsigned part = 0; part < (options.halves ? 2 : 1); ++part) {
    const unsigned shift = options.halves && part == 0 ? 16 : 0;
    for (unsigned l = 0; l < kWarpSize; ++l) {
      const auto wins = [&](u32 x, u32 y) {
        return (x == y) | ((static_cast<s32>(x ^ bias) < static_cast<s32>(y ^ bias)) == has_lane(minimum, l));
      };
      const u32 x = (a[l] << shift & kept) + a_one, y = (b[l] << shift & kept) + b_one,
                z = c[l] << shift & kept;
      first_wins[l] = spread(wins(x, y));
      u32 best = pick(sums, x + y, (x & first_wins[l]) | (y & ~first_wins[l]));
      best = pick((sums | three) & wins(z, best), z, best);
      result[l] |= pick(options.clamps_at_zero & (static_cast<s32>(best) < 0), 0, best) >> shift;
    }
    if (op.predicate_results[part] == kUnusedPredicate) continue;
    warp.set_predicate(op.predicate_results[part], lanes,
                       lanes_where([&](unsigned l) { return first_wins[l] != 0; }));
  }
  warp.write(op.destination, lanes, result);
}

struct DotProduct {
  u8 terms, first_byte;  // of b
  bool a_signed, b_signed;
};

void dot_product(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<DotProduct>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  Lanes sum = warp.read_signed(op.sources[2]);
  const unsigned a_bits = 32 / options.terms;
  const u32 a_sign = options.a_signed ? 1U << (a_bits - 1) : 0, b_sign = options.b_signed ? 0x80 : 0;
  for (unsigned term = 0; term < options.terms; ++term) {
    for (unsigned l = 0; l < kWarpSize; ++l) {
      const u32 x = a[l] >> a_bits * term & ((1U << a_bits) - 1),
                y = b[l] >> 8 * (options.first_byte + term) & 0xff;
      sum[l] += ((x ^ a_sign) - a_sign) * ((y ^ b_sign) - b_sign);
    }
  }
  warp.write(op.destination, lanes, sum);
}

struct Difference {
  u8 bits;
  bool is_signed, accumulates;
};

void absolute_difference(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Difference>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  Lanes result = options.accumulates ? warp.read(op.sources[2]) : Lanes{};
  const u32 bias = options.is_signed ? 1U << (options.bits - 1) : 0;
  for (unsigned shift = 0; shift < 32; shift += options.bits) {
    for (unsigned l = 0; l < kWarpSize; ++l) {
      const u32 x = extend(a[l] >> shift, options.bits, false) ^ bias,
                y = extend(b[l] >> shift, options.bits, false) ^ bias;
      result[l] += (std::max(x, y) - std::min(x, y)) << (options.accumulates ? 0 : shift);
    }
  }
  warp.write(op.destination, lanes, result);
}

Handler decode_extremum(Decoder& in, Extremum::Inputs inputs) {
  const unsigned type = in.choose({"S32", "U32", "S16X2", "U16X2"}).value_or(0);
  in.destination();
  in.predicate_results(2);
  in.sources(inputs == Extremum::Inputs::Two ? 2 : 3,
             inputs == Extremum::Inputs::SumAndOne ? Type::Integer : Type::Bits);
  in.condition();
  return in.with(vectorised<extremum>(), Extremum{inputs, type % 2 == 1, type >= 2, in.take("RELU")});
}

Handler decode_dot_product(Decoder& in) {
  const bool halves = in.require({"4A", "2A"}) == 1;
  const DotProduct options{.terms = static_cast<u8>(halves ? 2 : 4),
                           .first_byte = static_cast<u8>(halves ? 2 * in.require({"LO", "HI"}) : 0),
                           .a_signed = (halves ? in.require({"U16", "S16"}) : in.require({"U8", "S8"})) == 1,
                           .b_signed = in.require({"U8", "S8"}) == 1};
  in.destination();
  in.sources(2);
  in.source(Type::Integer);
  return in.with(vectorised<dot_product>(), options);
}

}  // namespace

Handler decode_packed_integer(Decoder& in) {
  switch (in.opcode()) {
    case IMNMX:
    case VIMNMX: return decode_extremum(in, Extremum::Inputs::Two);
    case VIMNMX3: return decode_extremum(in, Extremum::Inputs::Three);
    case VIADDMNMX: return decode_extremum(in, Extremum::Inputs::SumAndOne);
    case IDP: return decode_dot_product(in);
    case VABSDIFF:
    case VABSDIFF4:
      in.destination();
      in.sources(3);
      return in.with(absolute_difference, in.opcode() == VABSDIFF
                                              ? Difference{32, !in.take("U32"), true}
                                              : Difference{8, !in.take("U8"), in.take("ACC")});
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
