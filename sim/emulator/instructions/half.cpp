// Pairs of FP16 or BF16 numbers.
#include "sim/emulator/instructions/comparison.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct Halves {
  /// For each source, where the operands of the low and the high result start in it.
  std::array<std::array<u8, 2>, 3> shifts{{{0, 16}, {0, 16}, {0, 16}}};
  bool bf16 = false, flushes = false, saturates = false, clamps_at_zero = false;
  Comparison comparison;
  bool gives_float = false;
  FloatExtremum extremum;
};

u32 flush_half(u32 half) { return pick((half & 0x7c00) == 0, half & 0x8000, half); }

/// One half of a source, as the bits of a float.
Lanes read_half(const Warp& warp, const Operation& op, const Halves& options, unsigned source,
                unsigned half) {
  const Lanes packed = warp.read(op.sources[source]);
  const unsigned shift = options.shifts[source][half];
  if (options.bf16) return each_lane([&](unsigned l) { return packed[l] >> shift << 16; });
  return each_lane([&](unsigned l) {
    const u32 bits = packed[l] >> shift;
    return bits_of(half_to_float(pick(options.flushes, flush_half(bits), bits)));
  });
}

Lanes round_to_halves(const Halves& options, const Lanes& floats) {
  if (options.bf16) return each_lane([&](unsigned l) { return float_to_bf16(floats[l]); });
  return each_lane([&](unsigned l) {
    return pick(options.flushes, flush_half(float_to_half(floats[l])), float_to_half(floats[l]));
  });
}

template <class Function>
void write_pair(Warp& warp, const Operation& op, LaneMask lanes, Function half) {
  Lanes pair{};
  for (unsigned which = 0; which < 2; ++which) {
    const Lanes value = half(which);
    for (unsigned l = 0; l < kWarpSize; ++l) pair[l] |= value[l] << 16 * which;
  }
  warp.write(op.destination, lanes, pair);
}

/// a * b + c as a float whose last bit is set if it is inexact, so that rounding it again is rounding once.
u32 fused_to_odd(float a, float b, float c) {
  const double product = double{a} * b, sum = product + c, c_share = sum - product;
  const double lost = (product - (sum - c_share)) + (c - c_share);
  const auto nearest = static_cast<float>(sum);
  const double error = (sum - nearest) + lost;
  const u32 bits = bits_of(nearest), error_top = bits_of(error) >> 32;
  const bool inexact = ((error_top & ~kFloatSign) != 0) & ((bits & 0x7f800000) != 0x7f800000);
  return pick(inexact, (bits - ((error_top ^ bits) >> 31)) | 1, bits);
}

Lanes multiply_add_half(const Warp& warp, const Operation& op, const Halves& options, unsigned half) {
  std::array<Lanes, 3> in;
  for (unsigned i = 0; i < in.size(); ++i) in[i] = read_half(warp, op, options, i, half);
  return round_to_halves(
      options, each_lane([&](unsigned l) {
        const u32 result = fused_to_odd(as_float(in[0][l]), as_float(in[1][l]), as_float(in[2][l]));
        const bool clamped = options.clamps_at_zero & (result >= kFloatSign) & !is_nan(result);
        return pick(options.saturates, saturate(result), pick(clamped, 0, result));
      }));
}

void multiply_add_halves(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  write_pair(warp, op, lanes, [&](unsigned half) { return multiply_add_half(warp, op, options, half); });
}

/// .OOB: the result is zero where a factor is the NaN with which a tensor copy fills what is out of bounds.
void multiply_add_inside(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  const std::array factors{warp.raw(op.sources[0]), warp.raw(op.sources[1])};
  write_pair(warp, op, lanes, [&](unsigned half) {
    const Lanes result = multiply_add_half(warp, op, options, half);
    return each_lane([&](unsigned l) {
      const auto is_fill = [&](unsigned i) {
        return (factors[i][l] >> options.shifts[i][half] & 0x7fff) == 0x7ff7;
      };
      return pick(is_fill(0) || is_fill(1), 0, result[l]);
    });
  });
}

/// HADD2.F32, which is how a half becomes a float.
void add_to_float(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  const Lanes a = read_half(warp, op, options, 0, 0), b = read_half(warp, op, options, 1, 0);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               const u32 sum = canonical(as_float(a[l]) + as_float(b[l]));
               return pick(options.saturates, saturate(sum), sum);
             }));
}

/// The compiler loads constants with -0 * 0 + c.
void move_constant(Warp& warp, const Operation& op, LaneMask lanes) {
  warp.write(op.destination, lanes, warp.raw(op.sources[2]));
}

void half_extremum(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  const LaneMask minimum = warp.test(op.conditions[0]);
  const Lanes raw_a = warp.raw(op.sources[0]), raw_b = warp.raw(op.sources[1]);
  write_pair(warp, op, lanes, [&](unsigned half) {
    const Lanes a = read_half(warp, op, options, 0, half), b = read_half(warp, op, options, 1, half);
    return round_to_halves(options, each_lane([&](unsigned l) {
                             const u32 signs =
                                 raw_a[l] >> options.shifts[0][half] ^ raw_b[l] >> options.shifts[1][half];
                             return options.extremum(a[l], b[l], has_lane(minimum, l), signs << 16);
                           }));
  });
}

LaneMask compare(const Warp& warp, const Operation& op, const Halves& options, unsigned half) {
  const Lanes a = read_half(warp, op, options, 0, half), b = read_half(warp, op, options, 1, half);
  return lanes_where([&](unsigned l) { return options.comparison.holds(as_float(a[l]), as_float(b[l])); });
}

void compare_halves_to_register(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  const u32 one = options.bf16 ? 0x3f80 : 0x3c00, truth = options.gives_float ? one : 0xffff;
  write_pair(warp, op, lanes, [&](unsigned half) {
    const LaneMask result =
        options.comparison.combine(compare(warp, op, options, half), warp.test(op.conditions[0]));
    return each_lane([&](unsigned l) { return truth & spread(has_lane(result, l)); });
  });
}

void compare_halves_to_predicates(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  options.comparison.set_predicates(warp, op, lanes, compare(warp, op, options, 0),
                                    compare(warp, op, options, 1));
}

void compare_both(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Halves>();
  const LaneMask both = compare(warp, op, options, 0) & compare(warp, op, options, 1);
  options.comparison.set_predicates(warp, op, lanes, both, ~both);
}

void decode_source(Decoder& in, Halves& options, unsigned index) {
  in.source(Type::Halves);
  if (const auto half = in.suffix({"H0_H0", "H1_H1"})) options.shifts[index].fill(16 * *half);
}

Halves decode_pair(Decoder& in) {
  Halves options{.bf16 = in.take("BF16_V2"), .flushes = in.take("FTZ")};
  decode_source(in, options, 0);
  decode_source(in, options, 1);
  in.condition();
  return options;
}

bool is_plain_constant(const Operation& op, const Halves& options, bool immediate) {
  const auto is_zero = [](const Source& source) {
    return source.place == Place::Nowhere && source.value == 0;
  };
  const auto is_number = [](u64 half) { return (half & 0x7fff) <= 0x7c00; };
  const auto& [a, b, c, unused] = op.sources;
  return immediate && is_zero(a) && is_zero(b) && a.flip != b.flip && is_number(c.value) &&
         is_number(c.value >> 16) && !options.flushes && !options.saturates && !options.clamps_at_zero;
}

/// Sums and products are fused multiplications with a one or a negative zero.
Handler decode_half_arithmetic(Decoder& in) {
  in.ignore({"MMA"});
  Halves options{.bf16 = in.take("BF16_V2"),
                 .flushes = in.take("FTZ"),
                 .saturates = in.take("SAT"),
                 .clamps_at_zero = in.take("RELU")};
  in.destination();
  const bool factors_are_registers = in.next_is(isa::OperandKind::Register) && in.peek(1) != nullptr &&
                                     in.peek(1)->kind == isa::OperandKind::Register;
  decode_source(in, options, 0);
  if (in.opcode() == HADD2 && in.take("F32")) {
    decode_source(in, options, 1);
    return in.with(vectorised<add_to_float>(), options);
  }
  if (in.opcode() == HADD2) {
    in.implied_source(options.bf16 ? 0x3f803f80 : 0x3c003c00);
  } else {
    decode_source(in, options, 1);
  }
  const bool immediate = in.opcode() == HFMA2 && factors_are_registers && in.next_is(isa::OperandKind::Real);
  if (in.opcode() == HMUL2) {
    in.implied_source(0x80008000);
  } else {
    decode_source(in, options, 2);
  }
  if (in.opcode() == HFMA2 && in.take("OOB")) return in.with(multiply_add_inside, options);
  return in.with(
      is_plain_constant(in.op(), options, immediate) ? move_constant : vectorised<multiply_add_halves>(),
      options);
}

}  // namespace

Handler decode_half(Decoder& in) {
  switch (in.opcode()) {
    case HADD2:
    case HMUL2:
    case HFMA2: return decode_half_arithmetic(in);
    case HMNMX2: {
      in.destination();
      Halves options = decode_pair(in);
      options.extremum = FloatExtremum::decode(in);
      return in.with(half_extremum, options);
    }
    case HSET2: {
      in.destination();
      Halves options = decode_pair(in);
      options.comparison = Comparison::decode(in);
      options.gives_float = in.take("BF");
      return in.with(compare_halves_to_register, options);
    }
    case HSETP2: {
      in.predicate_results(2);
      Halves options = decode_pair(in);
      options.comparison = Comparison::decode(in);
      return in.with(in.take("H_AND") ? compare_both : compare_halves_to_predicates, options);
    }
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
