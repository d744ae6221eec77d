// The special function unit. The hardware interpolates in tables; these results are rounded from the exact
// ones.
#include <cmath>
#include <numbers>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

enum class Function : u8 { Reciprocal, ReciprocalRoot, Root, Power, Logarithm, Sine, Cosine, Tanh };

/// Angles are in revolutions.
double evaluate(Function function, double x) {
  const auto angle = [x] { return (x - std::trunc(x)) * 2 * std::numbers::pi; };
  switch (function) {
    case Function::Reciprocal: return 1 / x;
    case Function::ReciprocalRoot: return 1 / std::sqrt(x);
    case Function::Root: return std::sqrt(x);
    case Function::Power: return std::exp2(x);
    case Function::Logarithm: return std::log2(x);
    case Function::Sine: return std::sin(angle());
    case Function::Cosine: return std::cos(angle());
    default: return std::tanh(x);
  }
}

struct Special {
  Function function;
  FloatFormat format;
  u8 shift;  // of a half in its register
};

template <class Map>
void map_lanes(Warp& warp, const Operation& op, LaneMask lanes, Map map) {
  Lanes value = warp.read(op.sources[0]);
  for (const unsigned lane : SetBits(lanes)) value[lane] = map(value[lane]);
  warp.write(op.destination, lanes, value);
}

void of_float(Warp& warp, const Operation& op, LaneMask lanes) {
  const Function function = op.options<Special>().function;
  const auto flush = [&](u32 bits) { return function == Function::Tanh ? bits : flush_denormal(bits); };
  map_lanes(warp, op, lanes, [&](u32 bits) {
    return flush(canonical(static_cast<float>(evaluate(function, as_float(flush(bits))))));
  });
}

void of_half(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Special>();
  map_lanes(warp, op, lanes, [&](u32 bits) {
    const double exact = evaluate(options.function, widen(bits >> options.shift, options.format));
    const u32 result = narrow(exact, options.format, Rounding::Nearest);
    return options.format == kBf16 && options.function == Function::Power ? flush_denormal(result << 16) >> 16
                                                                          : result;
  });
}

/// A first guess at a double, from and to its upper word.
void of_upper_word(Warp& warp, const Operation& op, LaneMask lanes) {
  static constexpr FloatFormat kUpperWord{11, 20};
  const Function function = op.options<Special>().function;
  const auto flush = [](u32 word) { return (word & kUpperWord.infinity()) == 0 ? word & kFloatSign : word; };
  map_lanes(warp, op, lanes, [&](u32 word) {
    return flush(
        narrow(evaluate(function, as_double(join_words(0, flush(word)))), kUpperWord, Rounding::Nearest));
  });
}

/// Whether a / b needs the slow path, because the quotient or a step towards it may leave the normal range.
void check_division(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  warp.set_predicate(op.predicate_results[0], lanes, lanes_where([&](unsigned l) {
                       const int top = static_cast<int>(a[l] >> 23 & 0xff) - 127,
                                 bottom = static_cast<int>(b[l] >> 23 & 0xff) - 127;
                       return (top <= -103) | (top >= 128) | (bottom <= -126) | (bottom >= 125) |
                              (top - bottom <= -125) | (top - bottom >= 127);
                     }));
}

Handler decode_function(Decoder& in) {
  in.destination();
  if (const auto wide = in.choose({"RCP64H", "RSQ64H"})) {
    in.source(Type::Float);
    return in.with(of_upper_word, Special{static_cast<Function>(*wide)});
  }
  const auto function =
      static_cast<Function>(in.require({"RCP", "RSQ", "SQRT", "EX2", "LG2", "SIN", "COS", "TANH"}));
  const auto half = in.choose({"F16", "BF16"});
  in.source(half ? Type::Halves : Type::Float);
  if (!half) return in.with(of_float, Special{function});
  return in.with(of_half,
                 Special{function, *half == 0 ? kF16 : kBf16, static_cast<u8>(in.suffix({"H1"}) ? 16 : 0)});
}

}  // namespace

Handler decode_special(Decoder& in) {
  switch (in.opcode()) {
    case isa::Opcode::MUFU: return decode_function(in);
    case isa::Opcode::FCHK:
      in.predicate_results(1);
      in.sources(2, Type::Float);
      return check_division;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
