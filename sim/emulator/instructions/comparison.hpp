// What the comparing instructions of all types share.
#pragma once

#include "sim/emulator/decoder.hpp"
#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/warp.hpp"

namespace warpsim::emulator {

struct Comparison {
  enum Outcome : u8 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
  enum class Logic : u8 { And, Or, Xor };

  u8 accepted = 0;  // outcomes
  Logic logic = Logic::And;

  /// The names are listed by their outcomes.
  static u8 decode_relation(Decoder& in) {
    return in.require({"F", "LT", "EQ", "LE", "GT", "NE", "GE", "NUM", "NAN", "LTU", "EQU", "LEU", "GTU",
                       "NEU", "GEU", "T"});
  }
  static Logic decode_logic(Decoder& in) { return static_cast<Logic>(in.require({"AND", "OR", "XOR"})); }
  static Comparison decode(Decoder& in) { return {decode_relation(in), decode_logic(in)}; }

  template <class T>
  bool holds(T a, T b) const {
    const u32 ordered = (spread(a < b) & kLess) | (spread(a == b) & kEqual) | (spread(a > b) & kGreater);
    return (pick(ordered == 0, kUnordered, ordered) & accepted) != 0;
  }

  LaneMask combine(LaneMask result, LaneMask other) const {
    if (logic == Logic::And) return result & other;
    return logic == Logic::Or ? result | other : result ^ other;
  }

  /// Sets the two predicate results, each combined with the first condition.
  void set_predicates(Warp& warp, const Operation& op, LaneMask lanes, LaneMask first,
                      LaneMask second) const {
    const LaneMask other = warp.test(op.conditions[0]);
    warp.set_predicate(op.predicate_results[0], lanes, combine(first, other));
    warp.set_predicate(op.predicate_results[1], lanes, combine(second, other));
  }
};

struct FloatExtremum {
  bool keeps_nan = false;   // rather than prefer the other operand
  bool xors_signs = false;  // of the operands before |x|

  static FloatExtremum decode(Decoder& in) { return {in.take("NAN"), in.take("XORSIGN")}; }

  /// Of two floats, with -0 below +0. `signs` is the exclusive or of the raw operands.
  u32 operator()(u32 a, u32 b, bool minimum, u32 signs) const {
    const auto rank = [](u32 bits) { return static_cast<s32>(bits ^ spread(bits >= kFloatSign) >> 1); };
    u32 result = pick(is_nan(b) | (!is_nan(a) & ((rank(a) < rank(b)) == minimum)), a, b);
    result ^= signs & kFloatSign & spread(xors_signs);
    return pick(is_nan(result) | (keeps_nan & (is_nan(a) | is_nan(b))), kFloatNan, result);
  }
};

}  // namespace warpsim::emulator
