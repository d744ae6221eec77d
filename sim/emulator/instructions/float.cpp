// Single and double precision.
#include <cfenv>
#include <cmath>

#include "sim/emulator/instructions/comparison.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

enum class Formula : u8 { Sum, Product, Fused };

struct Arithmetic {
  Handler calculate = nullptr;
  float scale = 1;  // of a product's first factor
  Rounding rounding = Rounding::Nearest;
  bool flushes = false, saturates = false;
};

Lanes read_floats(const Warp& warp, const Source& source, bool flushes) {
  const Lanes value = warp.read(source);
  return flushes ? each_lane([&](unsigned l) { return flush_denormal(value[l]); }) : value;
}

template <Formula formula, class T>
T apply(T a, T b, T c) {
  if constexpr (formula == Formula::Sum) return a + b;
  if constexpr (formula == Formula::Product) return a * b;
  return std::fma(a, b, c);
}

template <Formula formula>
void calculate(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]), c = warp.read(op.sources[2]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return canonical(apply<formula>(as_float(a[l]), as_float(b[l]), as_float(c[l])));
             }));
}

template <Formula formula>
void calculate_with_modifiers(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Arithmetic>();
  const auto read = [&](unsigned i) { return read_floats(warp, op.sources[i], options.flushes); };
  const Lanes a = read(0), b = read(1), c = read(2);
  const auto scaled = [&](unsigned l, float scale) {
    const float x = as_float(a[l]), y = as_float(b[l]);
    // A product of floats is exact as a double, and the scale cannot overflow there.
    if constexpr (formula == Formula::Product)
      return static_cast<float>(double{x} * options.scale * scale * y);
    return apply<formula>(x * scale, y, as_float(c[l]) * scale);
  };
  warp.write(
      op.destination, lanes, each_lane([&](unsigned l) {
        u32 result = canonical(scaled(l, 1));
        // A result is flushed if it is below the smallest normal number before it is rounded as a denormal.
        const bool rounded_up = formula != Formula::Sum && (bits_of(scaled(l, 2)) & ~kFloatSign) == 0xffffff;
        result = pick(options.flushes, flush_denormal(pick(rounded_up, result & kFloatSign, result)), result);
        return pick(options.saturates, saturate(result), result);
      }));
}

constexpr u64 kQuietBit = u64{1} << 51;
constexpr u64 kInvalid = 0xfff8'0000'0000'0000;

/// Unlike floats, doubles pass an operand's NaN on.
u64 propagate_nan(const Warp& warp, const Operation& op, unsigned lane) {
  for (const unsigned i : {1, 2, 0}) {
    const u64 bits = join_words(warp.raw(op.sources[i])[lane], warp.raw(op.sources[i], 1)[lane]);
    if (std::isnan(as_double(bits))) return bits | kQuietBit;
  }
  return kInvalid;
}

template <Formula formula>
void calculate_doubles(Warp& warp, const Operation& op, LaneMask lanes) {
  const WideLanes a = warp.read_wide(op.sources[0]), b = warp.read_wide(op.sources[1]),
                  c = warp.read_wide(op.sources[2]);
  WideLanes result = each_lane(
      [&](unsigned l) { return bits_of(apply<formula>(as_double(a[l]), as_double(b[l]), as_double(c[l]))); });
  u64 beyond_infinity = 0;
  for (const u64 bits : result) beyond_infinity |= kF64.infinity() - (bits & kF64.nan());
  for (unsigned l = 0; l < kWarpSize && static_cast<s64>(beyond_infinity) < 0; ++l) {
    if (std::isnan(as_double(result[l]))) result[l] = propagate_nan(warp, op, l);
  }
  warp.write_wide(op.destination, lanes, result);
}

/// The call through a pointer keeps the compiler from moving arithmetic across the change of mode.
void with_rounding(Warp& warp, const Operation& op, LaneMask lanes) {
  constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const auto options = op.options<Arithmetic>();
  std::fesetround(kModes[static_cast<unsigned>(options.rounding)]);
  options.calculate(warp, op, lanes);
  std::fesetround(FE_TONEAREST);
}

struct FloatComparison {
  Comparison comparison;
  bool flushes = false, gives_float = false;
};

LaneMask compare(const Warp& warp, const Operation& op, FloatComparison options) {
  const Lanes a = read_floats(warp, op.sources[0], options.flushes),
              b = read_floats(warp, op.sources[1], options.flushes);
  return lanes_where([&](unsigned l) { return options.comparison.holds(as_float(a[l]), as_float(b[l])); });
}

void compare_to_predicates(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<FloatComparison>();
  const LaneMask result = compare(warp, op, options);
  options.comparison.set_predicates(warp, op, lanes, result, ~result);
}

void compare_to_register(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<FloatComparison>();
  const LaneMask result = options.comparison.combine(compare(warp, op, options), warp.test(op.conditions[0]));
  const u32 truth = options.gives_float ? bits_of(1.0F) : ~0U;
  warp.write(op.destination, lanes,
             each_lane([&](unsigned l) { return truth & spread(has_lane(result, l)); }));
}

void compare_doubles(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto comparison = op.options<Comparison>();
  const WideLanes a = warp.read_wide(op.sources[0]), b = warp.read_wide(op.sources[1]);
  const LaneMask result =
      lanes_where([&](unsigned l) { return comparison.holds(as_double(a[l]), as_double(b[l])); });
  comparison.set_predicates(warp, op, lanes, result, ~result);
}

/// DSETP.MIN and .MAX: whether the first operand is the one to select, and whether both are NaN.
void order_doubles(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto comparison = op.options<Comparison>();
  const WideLanes a = warp.read_wide(op.sources[0]), b = warp.read_wide(op.sources[1]);
  const auto rank = [](u64 bits) { return static_cast<s64>(bits >= kF64.sign() ? bits ^ kF64.nan() : bits); };
  const LaneMask a_nan = lanes_where([&](unsigned l) { return std::isnan(as_double(a[l])); });
  const LaneMask b_nan = lanes_where([&](unsigned l) { return std::isnan(as_double(b[l])); });
  const LaneMask first = lanes_where([&](unsigned l) { return comparison.holds(rank(a[l]), rank(b[l])); });
  comparison.set_predicates(warp, op, lanes, (first | b_nan) & ~a_nan, a_nan & b_nan);
}

struct FlushingExtremum {
  FloatExtremum choose;
  bool flushes;
};

void float_extremum(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<FlushingExtremum>();
  const Lanes a = read_floats(warp, op.sources[0], options.flushes),
              b = read_floats(warp, op.sources[1], options.flushes);
  const Lanes raw_a = warp.raw(op.sources[0]), raw_b = warp.raw(op.sources[1]);
  const LaneMask minimum = warp.test(op.conditions[0]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return options.choose(a[l], b[l], has_lane(minimum, l), raw_a[l] ^ raw_b[l]);
             }));
}

template <Formula formula>
Handler decode_arithmetic(Decoder& in, Type type) {
  Arithmetic options{.rounding = static_cast<Rounding>(in.choose({"RN", "RZ", "RM", "RP"}).value_or(0))};
  in.destination(type == Type::Double ? 2 : 1);
  in.sources(formula == Formula::Fused ? 3 : 2, type);
  if (type == Type::Double) {
    options.calculate = vectorised<calculate_doubles<formula>>();
  } else {
    constexpr std::array kScales{0.125F, 0.25F, 0.5F, 2.0F, 4.0F, 8.0F};
    const auto scale =
        formula == Formula::Product ? in.choose({"D8", "D4", "D2", "M2", "M4", "M8"}) : std::nullopt;
    if (scale) options.scale = kScales[*scale];
    options.flushes = in.take("FTZ");
    options.saturates = in.take("SAT");
    options.calculate = options.flushes || options.saturates || scale
                            ? vectorised<calculate_with_modifiers<formula>>()
                            : vectorised<calculate<formula>>();
  }
  return in.with(options.rounding == Rounding::Nearest ? options.calculate : with_rounding, options);
}

void decode_pair(Decoder& in, Type type) {
  in.sources(2, type);
  in.condition();
}

}  // namespace

Handler decode_float(Decoder& in) {
  switch (in.opcode()) {
    case FADD: return decode_arithmetic<Formula::Sum>(in, Type::Float);
    case FMUL: return decode_arithmetic<Formula::Product>(in, Type::Float);
    case FFMA: return decode_arithmetic<Formula::Fused>(in, Type::Float);
    case DADD: return decode_arithmetic<Formula::Sum>(in, Type::Double);
    case DMUL: return decode_arithmetic<Formula::Product>(in, Type::Double);
    case DFMA: return decode_arithmetic<Formula::Fused>(in, Type::Double);
    case FMNMX:
      in.destination();
      decode_pair(in, Type::Float);
      return in.with(vectorised<float_extremum>(),
                     FlushingExtremum{FloatExtremum::decode(in), in.take("FTZ")});
    case FSET:
      in.destination();
      decode_pair(in, Type::Float);
      return in.with(compare_to_register,
                     FloatComparison{Comparison::decode(in), in.take("FTZ"), in.take("BF")});
    case FSETP:
      in.predicate_results(2);
      decode_pair(in, Type::Float);
      return in.with(vectorised<compare_to_predicates>(),
                     FloatComparison{Comparison::decode(in), in.take("FTZ")});
    case DSETP:
      in.predicate_results(2);
      decode_pair(in, Type::Double);
      if (const auto order = in.choose({"MIN", "MAX"})) {
        return in.with(order_doubles, Comparison{*order == 0 ? Comparison::kLess : Comparison::kGreater,
                                                 Comparison::decode_logic(in)});
      }
      return in.with(vectorised<compare_doubles>(), Comparison::decode(in));
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
