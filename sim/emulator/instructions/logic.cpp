// Bitwise logic, shifts, byte permutation and bit counts.
#include <algorithm>

#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

/// Bit 4a + 2b + c of the table, for each bit of the operands.
u32 look_up(u32 table, u32 a, u32 b, u32 c) {
  const auto choose = [](u32 selector, u32 one, u32 zero) { return zero ^ (selector & (one ^ zero)); };
  const auto pair = [&](unsigned at) { return choose(c, -(table >> (at + 1) & 1), -(table >> at & 1)); };
  return choose(a, choose(b, pair(6), pair(4)), choose(b, pair(2), pair(0)));
}

struct Logic {
  u8 table;
  bool ands_predicate;
};

void combine_bits(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Logic>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]), c = warp.read(op.sources[2]);
  const Lanes result = each_lane([&](unsigned l) { return look_up(options.table, a[l], b[l], c[l]); });
  warp.write(op.destination, lanes, result);
  if (op.predicate_results[0] == kUnusedPredicate) return;
  const LaneMask any = lanes_where([&](unsigned l) { return result[l] != 0; }),
                 other = warp.test(op.conditions[0]);
  warp.set_predicate(op.predicate_results[0], lanes, options.ands_predicate ? any & other : any | other);
}

struct PredicateLogic {
  std::array<u8, 2> tables;
  std::array<bool, 3> is_sign;  // of a register, in place of a predicate
};

void combine_predicates(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<PredicateLogic>();
  std::array<LaneMask, 3> inputs{};
  for (unsigned i = 0, sources = 0, conditions = 0; i < inputs.size(); ++i) {
    if (options.is_sign[i]) {
      const Lanes value = warp.read(op.sources[sources++]);
      inputs[i] = lanes_where([&](unsigned l) { return static_cast<s32>(value[l]) < 0; });
    } else {
      inputs[i] = warp.test(op.conditions[conditions++]);
    }
  }
  for (unsigned i = 0; i < 2; ++i) {
    warp.set_predicate(op.predicate_results[i], lanes,
                       look_up(options.tables[i], inputs[0], inputs[1], inputs[2]));
  }
}

struct Shift {
  u8 width;
  bool left, is_signed, wraps, high;
};

/// A window of 32 bits in the 128 that are fill, high word, low word and zeros.
void funnel_shift(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Shift>();
  const Lanes low = warp.read(op.sources[0]), amounts = warp.read(op.sources[1]),
              high = warp.read(op.sources[2]);
  const u32 limit = options.width, wrap = options.wraps ? options.width - 1 : ~0U;
  const s32 start = options.high ? 32 : 0;
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               const u32 amount = std::min(amounts[l] & wrap, limit);
               const s32 position = start + static_cast<s32>(pick(options.left, -amount, amount));
               const u32 fill = spread(options.is_signed) & spread(static_cast<s32>(high[l]) < 0);
               const auto word = [&](s32 at) {
                 return pick(at >= 64, fill, pick(at >= 32, high[l], low[l] & spread(at >= 0)));
               };
               const u32 within = position & 31;
               return word(position) >> within | word(position + 32) << 1 << (31 - within);
             }));
}

/// The selectors that each special mode of PRMT stands for, by the low two bits of its own.
constexpr std::array<std::array<u16, 4>, 6> kPermutations{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                           {0x5670, 0x6701, 0x7012, 0x0123},
                                                           {0x0000, 0x1111, 0x2222, 0x3333},
                                                           {0x3210, 0x3211, 0x3222, 0x3333},
                                                           {0x0000, 0x1110, 0x2210, 0x3210},
                                                           {0x1010, 0x3232, 0x1010, 0x3232}}};

void permute_bytes(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[2]);
  Lanes selectors = warp.read(op.sources[1]);
  if (const auto mode = op.options<std::optional<unsigned>>()) {
    for (u32& selector : selectors) selector = kPermutations[*mode][selector & 3];
  }
  Lanes result{};
  for (unsigned byte = 0; byte < 4; ++byte) {
    for (unsigned l = 0; l < kWarpSize; ++l) {
      const u32 selector = selectors[l] >> 4 * byte;
      const u32 chosen = pick((selector & 4) != 0, b[l], a[l]) >> 8 * (selector & 3);
      result[l] |= (pick((selector & 8) != 0, spread((chosen & 0x80) != 0), chosen) & 0xff) << 8 * byte;
    }
  }
  warp.write(op.destination, lanes, result);
}

struct Field {
  bool wraps, is_unsigned;

  u32 limit(u32 bits) const { return wraps ? bits & 31 : std::min(bits, 32U); }
};

void extend_field(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto field = op.options<Field>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return field.limit(b[l]) == 0 ? 0 : extend(a[l], field.limit(b[l]), !field.is_unsigned);
             }));
}

void make_mask(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto field = op.options<Field>();
  const Lanes start = warp.read(op.sources[0]), width = warp.read(op.sources[1]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return static_cast<u32>(((u64{1} << field.limit(width[l])) - 1) << field.limit(start[l]));
             }));
}

void count_bits(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) -> u32 { return std::popcount(a[l]); }));
}

struct Search {
  bool is_unsigned, gives_shift;
};

void find_leading_one(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Search>();
  const Lanes a = warp.read(op.sources[0]);
  const Lanes result = each_lane([&](unsigned l) -> u32 {
    const u32 value = !options.is_unsigned && static_cast<s32>(a[l]) < 0 ? ~a[l] : a[l];
    if (value == 0) return ~0U;
    return options.gives_shift ? std::countl_zero(value) : 31 - std::countl_zero(value);
  });
  warp.write(op.destination, lanes, result);
  warp.set_predicate(op.predicate_results[0], lanes,
                     lanes_where([&](unsigned l) { return result[l] != ~0U; }));
}

void reverse_bits(Warp& warp, const Operation& op, LaneMask lanes) {
  Lanes value = warp.read(op.sources[0]);
  for (u32 width = 16, mask = 0xffff; width != 0; width /= 2, mask ^= mask << width) {
    for (u32& word : value) word = (word >> width & mask) | (word & mask) << width;
  }
  warp.write(op.destination, lanes, value);
}

u8 decode_table(Decoder& in) { return in.operand(isa::OperandKind::Integer).value; }

Handler decode_predicate_logic(Decoder& in) {
  in.require({"LUT"});
  in.predicate_results(2);
  PredicateLogic options{};
  for (bool& is_sign : options.is_sign) {
    is_sign = !in.next_is_predicate();
    if (is_sign) {
      in.source();
      in.suffix({"SIGN"});
    } else {
      in.condition();
    }
  }
  for (u8& table : options.tables) table = decode_table(in);
  return in.with(combine_predicates, options);
}

}  // namespace

Handler decode_logic(Decoder& in) {
  const auto operands = [&](unsigned sources) {
    in.destination();
    in.sources(sources);
  };
  switch (in.opcode()) {
    case LOP3:
    case ULOP3: {
      in.require({"LUT"});
      in.predicate_results(1);
      operands(3);
      const Logic options{decode_table(in), in.take("PAND")};
      in.optional_condition(false);
      return in.with(vectorised<combine_bits>(), options);
    }
    case PLOP3:
    case UPLOP3: return decode_predicate_logic(in);
    case SHF:
    case USHF: {
      operands(3);
      const unsigned type = in.require({"U32", "S32", "U64", "S64"});
      return in.with(vectorised<funnel_shift>(), Shift{.width = static_cast<u8>(type < 2 ? 32 : 64),
                                                       .left = in.require({"L", "R"}) == 0,
                                                       .is_signed = type % 2 == 1,
                                                       .wraps = in.take("W"),
                                                       .high = in.take("HI")});
    }
    case PRMT:
    case UPRMT:
      operands(3);
      return in.with(vectorised<permute_bytes>(), in.choose({"F4E", "B4E", "RC8", "ECL", "ECR", "RC16"}));
    case SGXT:
    case USGXT: operands(2); return in.with(extend_field, Field{in.take("W"), in.take("U32")});
    case BMSK:
    case UBMSK: operands(2); return in.with(make_mask, Field{in.take("W"), true});
    case POPC:
    case UPOPC: operands(1); return vectorised<count_bits>();
    case FLO:
    case UFLO:
      in.destination();
      in.predicate_results(1);
      in.source();
      return in.with(find_leading_one, Search{in.take("U32"), in.take("SH")});
    case BREV:
    case UBREV: operands(1); return reverse_bits;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
