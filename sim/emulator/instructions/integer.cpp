// Integer arithmetic and comparison. The uniform data path's instructions are the same but for their
// registers.
#include "sim/emulator/instructions/comparison.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

/// What enters a sum at its lowest bit: the carries of .X, and the ones that complete negations.
Lanes carries_in(const Warp& warp, const Operation& op, u32 negations) {
  const LaneMask first = warp.test(op.conditions[0]), second = warp.test(op.conditions[1]);
  return each_lane([&](unsigned l) { return negations + has_lane(first, l) + has_lane(second, l); });
}

/// Writes a + b + c + carry. The two predicates tell of one overflow, and of two.
void write_sum(Warp& warp, const Operation& op, LaneMask lanes, const Lanes& a, const Lanes& b,
               const Lanes& c, const Lanes& carry) {
  Lanes sum, overflows;
  for (unsigned l = 0; l < kWarpSize; ++l) {
    const u32 two = a[l] + b[l], three = two + c[l];
    sum[l] = three + carry[l];
    overflows[l] = u32{two < a[l]} + u32{three < two} + u32{sum[l] < three};
  }
  warp.write(op.destination, lanes, sum);
  for (unsigned i = 0; i < 2 && op.predicate_results[i] != kUnusedPredicate; ++i) {
    warp.set_predicate(op.predicate_results[i], lanes,
                       lanes_where([&](unsigned l) { return overflows[l] > i; }));
  }
}

u32 negations(const Operation& op) {
  return u32{op.sources[0].negated} + u32{op.sources[1].negated} + u32{op.sources[2].negated};
}

void add(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]), c = warp.read(op.sources[2]);
  const u32 ones = negations(op);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) { return a[l] + b[l] + c[l] + ones; }));
}

void add_with_carries(Warp& warp, const Operation& op, LaneMask lanes) {
  write_sum(warp, op, lanes, warp.read(op.sources[0]), warp.read(op.sources[1]), warp.read(op.sources[2]),
            carries_in(warp, op, negations(op)));
}

void add_pairs(Warp& warp, const Operation& op, LaneMask lanes) {
  WideLanes sum = broadcast(u64{negations(op)});
  for (unsigned i = 0; i < 3; ++i) {
    const Lanes low = warp.read(op.sources[i]), high = warp.read(op.sources[i], 1);
    for (unsigned l = 0; l < kWarpSize; ++l) sum[l] += join_words(low[l], high[l]);
  }
  warp.write_wide(op.destination, lanes, sum);
}

void add_halves(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  const u32 ones = negations(op);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return ((a[l] + b[l] + ones) & 0xffff) | ((a[l] >> 16) + (b[l] >> 16) + ones) << 16;
             }));
}

void multiply_add(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.raw(op.sources[0]), b = warp.raw(op.sources[1]), c = warp.read_signed(op.sources[2]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) { return a[l] * b[l] + c[l]; }));
}

void multiply_add_with_carries(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.raw(op.sources[0]), b = warp.raw(op.sources[1]);
  write_sum(warp, op, lanes, each_lane([&](unsigned l) { return a[l] * b[l]; }), warp.read(op.sources[2]), {},
            carries_in(warp, op, negations(op)));
}

struct WideProduct {
  bool is_signed, high_only;
};

void multiply_add_wide(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<WideProduct>();
  const Lanes a = warp.raw(op.sources[0]), b = warp.raw(op.sources[1]);
  const Lanes c_low = warp.read(op.sources[2]), c_high = warp.read(op.sources[2], 1);
  const Lanes carry = carries_in(warp, op, negations(op));
  Lanes low, high, overflow;
  for (unsigned l = 0; l < kWarpSize; ++l) {
    const u32 correction = (spread(a[l] >= kFloatSign) & b[l]) + (spread(b[l] >= kFloatSign) & a[l]);
    const u32 product_high =
        static_cast<u32>(u64{a[l]} * b[l] >> 32) - (correction & spread(options.is_signed));
    const u32 partial_low = a[l] * b[l] + c_low[l], partial_high = product_high + c_high[l];
    low[l] = partial_low + carry[l];
    high[l] = partial_high + u32{partial_low < c_low[l]} + u32{low[l] < partial_low};
    overflow[l] = u32{partial_high < product_high} | u32{high[l] < partial_high};
  }
  if (!options.high_only) warp.write(op.destination, lanes, low);
  warp.write(op.destination, lanes, high, options.high_only ? 0 : 1);
  if (op.predicate_results[0] != kUnusedPredicate) {
    warp.set_predicate(op.predicate_results[0], lanes,
                       lanes_where([&](unsigned l) { return overflow[l] != 0; }));
  }
}

struct Scaling {
  u8 shift;
  bool high, extends_sign;
};

/// -a and ~a act on the shifted value.
void shift_and_add(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Scaling>();
  const unsigned shift = options.shift;
  const Lanes a = warp.raw(op.sources[0]), c = warp.raw(op.sources[2]);
  const u32 flip = op.sources[0].flip;
  const Lanes shifted = each_lane([&](unsigned l) {
    const u32 upper = c[l] | (spread(options.extends_sign) & spread(a[l] >= kFloatSign));
    return pick(options.high, upper << shift | a[l] >> 1 >> (31 - shift), a[l] << shift) ^ flip;
  });
  write_sum(warp, op, lanes, shifted, warp.read(op.sources[1]), {}, carries_in(warp, op, negations(op)));
}

void absolute(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]);
  warp.write(op.destination, lanes,
             each_lane([&](unsigned l) { return pick(a[l] >= kFloatSign, -a[l], a[l]); }));
}

struct IntegerComparison {
  Comparison comparison;
  bool is_unsigned, extended;
};

void compare_integers(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<IntegerComparison>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  const u32 bias = options.is_unsigned ? kFloatSign : 0;
  LaneMask result = lanes_where([&](unsigned l) {
    return options.comparison.holds(static_cast<s32>(a[l] ^ bias), static_cast<s32>(b[l] ^ bias));
  });
  if (options.extended) {
    const LaneMask equal = lanes_where([&](unsigned l) { return a[l] == b[l]; });
    result = (result & ~equal) | (warp.test(op.conditions[1]) & equal);
  }
  options.comparison.set_predicates(warp, op, lanes, result, ~result);
}

/// Takes the carries that come in. True if any comes in or goes out.
bool decode_carries(Decoder& in) {
  in.optional_condition(false);
  in.optional_condition(false);
  return in.take("X") || in.op().predicate_results[0] != kUnusedPredicate;
}

Handler decode_pair_sum(Decoder& in) {
  in.destination(2);
  for (unsigned i = 0; i < 3; ++i) in.source(Type::Integer, 2);
  return vectorised<add_pairs>();
}

Handler decode_multiply(Decoder& in) {
  in.ignore({"MOV", "SHL", "IADD"});  // these only name what the operands make of it
  const bool is_signed = !in.take("U32");
  const bool wide = in.take("WIDE"), high = in.take("HI");
  in.destination(wide ? 2 : 1);
  in.predicate_results(1);
  in.sources(2);
  in.source(Type::Integer, wide || high ? 2 : 1);
  const bool carries = decode_carries(in);
  if (wide || high) return in.with(vectorised<multiply_add_wide>(), WideProduct{is_signed, high});
  return carries ? vectorised<multiply_add_with_carries>() : vectorised<multiply_add>();
}

Handler decode_shift_and_add(Decoder& in) {
  const bool high = in.take("HI"), extends_sign = in.take("SX32");
  in.destination();
  in.predicate_results(1);
  in.sources(2, Type::Integer);
  if (high && !extends_sign) in.source();
  const u8 shift = in.operand(isa::OperandKind::Integer).value & 31;
  decode_carries(in);
  return in.with(vectorised<shift_and_add>(), Scaling{shift, high, extends_sign});
}

}  // namespace

Handler decode_integer(Decoder& in) {
  switch (in.opcode()) {
    case IADD3:
    case UIADD3:
      if (in.take("64")) return decode_pair_sum(in);
      in.destination();
      in.predicate_results(2);
      in.sources(3, Type::Integer);
      return decode_carries(in) ? vectorised<add_with_carries>() : vectorised<add>();
    case VIADD:
      in.destination();
      in.sources(2, Type::Integer);
      return in.take("16X2") ? add_halves : vectorised<add>();
    case IMAD:
    case UIMAD: return decode_multiply(in);
    case LEA:
    case ULEA: return decode_shift_and_add(in);
    case IABS:
      in.destination();
      in.source();
      return vectorised<absolute>();
    case ISETP:
    case UISETP: {
      const IntegerComparison options{Comparison::decode(in), in.take("U32"), in.take("EX")};
      in.predicate_results(2);
      in.sources(2);
      in.condition();
      if (options.extended) in.condition();
      return in.with(vectorised<compare_integers>(), options);
    }
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
