// Conversions between number formats, and packing their results.
#include <algorithm>
#include <cmath>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct IntegerFormat {
  u8 bits = 32;
  bool is_signed = true;

  s64 lowest() const { return is_signed ? static_cast<s64>(-bit(bits - 1)) : 0; }
  u64 highest() const { return ~u64{0} >> (64 - bits + (is_signed ? 1 : 0)); }
};

struct Conversion {
  FloatFormat from, to;
  IntegerFormat integer;
  Rounding rounding = Rounding::Nearest;
  u8 shift = 0;  // of a narrow source in its register
  bool flushes = false, nan_to_zero = false, clamps_at_zero = false, stays_finite = false;
  u8 elements = 1;  // that are packed
  bool merges = false;
  u8 merge_shift = 0;
};

unsigned words(unsigned bits) { return divide_up(bits, 32U); }

/// Applies `convert` to the first source of each lane.
template <class Convert>
void convert_lanes(Warp& warp, const Operation& op, LaneMask lanes, unsigned from_bits, unsigned to_bits,
                   Convert convert) {
  WideLanes value;
  if (from_bits == 64) {
    value = warp.read_wide(op.sources[0]);
  } else {
    const Lanes word = warp.read(op.sources[0]);
    value =
        each_lane([&, shift = op.options<Conversion>().shift](unsigned l) { return u64{word[l] >> shift}; });
  }
  for (const unsigned lane : SetBits(lanes)) value[lane] = convert(value[lane]);
  if (to_bits == 64) {
    warp.write_wide(op.destination, lanes, value);
  } else {
    warp.write(op.destination, lanes, each_lane([&](unsigned l) { return static_cast<u32>(value[l]); }));
  }
}

double read_number(u64 bits, const Conversion& options) {
  return widen(options.flushes && options.from == kF32 ? flush_denormal(bits) : bits, options.from);
}

double round_whole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::Nearest: return std::nearbyint(value);
    case Rounding::Zero: return std::trunc(value);
    case Rounding::Down: return std::floor(value);
    default: return std::ceil(value);
  }
}

/// A NaN keeps its sign and the top of its payload when a double is involved.
u64 convert_nan(u64 bits, FloatFormat from, FloatFormat to) {
  if (from != kF64 && to != kF64) return to.nan();
  const u64 payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  return ((bits & from.sign()) != 0 ? to.sign() : 0) | to.infinity() | bit(to.fraction_bits - 1) | payload;
}

template <bool whole>
void float_to_float(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  convert_lanes(warp, op, lanes, options.from.bits(), options.to.bits(), [&](u64 bits) {
    const double value = read_number(bits, options);
    if (std::isnan(value)) return convert_nan(bits, options.from, options.to);
    if (options.to == kF64) return bits_of(whole ? round_whole(value, options.rounding) : value);
    const u64 result =
        narrow(whole ? round_whole(value, options.rounding) : value, options.to, options.rounding);
    return options.flushes && options.to == kF32 ? u64{flush_denormal(result)} : result;
  });
}

u64 to_integer(double value, const Conversion& options) {
  const IntegerFormat format = options.integer;
  if (std::isnan(value))
    return options.nan_to_zero ? 0 : format.is_signed ? format.lowest() : bit(format.bits - 1);
  value = round_whole(value, options.rounding);
  if (value >= static_cast<double>(format.highest())) return format.highest();
  if (value <= static_cast<double>(format.lowest())) return format.lowest();
  return format.is_signed ? static_cast<u64>(static_cast<s64>(value)) : static_cast<u64>(value);
}

void float_to_integer(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  convert_lanes(warp, op, lanes, options.from.bits(), options.integer.bits,
                [&](u64 bits) { return to_integer(read_number(bits, options), options); });
}

void integer_to_float(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  const unsigned spare = 64 - options.integer.bits;
  convert_lanes(warp, op, lanes, options.integer.bits, options.to.bits(), [&](u64 bits) {
    const u64 top = bits << spare;
    const bool negative = options.integer.is_signed && static_cast<s64>(top) < 0;
    return round_to(options.to, negative, (negative ? -top : top) >> spare, 0, options.rounding);
  });
}

/// The commonest case of the above.
void word_to_float(Warp& warp, const Operation& op, LaneMask lanes) {
  const bool is_signed = op.options<Conversion>().integer.is_signed;
  const Lanes a = warp.read(op.sources[0]);
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return pick(is_signed, bits_of(static_cast<float>(static_cast<s32>(a[l]))),
                           bits_of(static_cast<float>(a[l])));
             }));
}

/// Packs `element(source, lane)` with the last source lowest, and above them what fits of the third source.
template <class Element>
void pack(Warp& warp, const Operation& op, LaneMask lanes, unsigned bits, Element element) {
  const auto options = op.options<Conversion>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]), rest = warp.read(op.sources[2]);
  Lanes result{};
  for (const unsigned l : SetBits(lanes)) {
    u64 packed = options.merges ? rest[l] >> options.merge_shift : 0;
    if (options.elements == 2) packed = packed << bits | extend(element(a[l]), bits, false);
    result[l] = packed << bits | extend(element(b[l]), bits, false);
  }
  warp.write(op.destination, lanes, result);
}

u32 clamp_integer(u32 value, IntegerFormat format) {
  return std::clamp<s64>(static_cast<s32>(value), format.lowest(), static_cast<s64>(format.highest()));
}

void saturate_integer(Warp& warp, const Operation& op, LaneMask lanes) {
  const IntegerFormat format = op.options<Conversion>().integer;
  convert_lanes(warp, op, lanes, 32, 32, [&](u64 bits) { return clamp_integer(bits, format); });
}

void pack_integers(Warp& warp, const Operation& op, LaneMask lanes) {
  const IntegerFormat format = op.options<Conversion>().integer;
  pack(warp, op, lanes, format.bits, [&](u32 value) { return clamp_integer(value, format); });
}

void pack_floats_as_integers(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  pack(warp, op, lanes, options.integer.bits, [&](u32 bits) {
    const u64 value = to_integer(as_float(bits), options);
    return static_cast<u32>(options.clamps_at_zero && static_cast<s64>(value) < 0 ? 0 : value);
  });
}

u32 convert_element(u32 bits, const Conversion& options) {
  const double value = widen(bits, options.from);
  if (std::isnan(value)) return options.to.nan();
  if (options.clamps_at_zero && std::signbit(value)) return 0;
  const u64 result = narrow(value, options.to, options.rounding), magnitude = result & options.to.nan();
  return options.stays_finite && magnitude > options.to.largest() ? result - 1 : result;
}

void pack_floats(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  const unsigned padding = options.to == kTf32 ? 32 - kTf32.bits() : 0;
  pack(warp, op, lanes, options.to.bits() + padding,
       [&](u32 bits) { return convert_element(bits, options) << padding; });
}

/// The commonest case of the above.
void pack_halves(Warp& warp, const Operation& op, LaneMask lanes) {
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  warp.write(op.destination, lanes,
             op.options<Conversion>().to == kF16
                 ? each_lane([&](unsigned l) { return float_to_half(a[l]) << 16 | float_to_half(b[l]); })
                 : each_lane([&](unsigned l) { return float_to_bf16(a[l]) << 16 | float_to_bf16(b[l]); }));
}

/// Both elements come from one register.
void convert_pair(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Conversion>();
  const Lanes pairs = warp.read(op.sources[1]), rest = warp.read(op.sources[2]);
  Lanes result{};
  for (const unsigned l : SetBits(lanes)) {
    u64 packed = rest[l] >> options.merge_shift;
    for (const unsigned element : {1, 0}) {
      packed = packed << options.to.bits() |
               convert_element(pairs[l] >> (options.shift + element * options.from.bits()), options);
    }
    result[l] = packed;
  }
  warp.write(op.destination, lanes, result);
}

std::optional<FloatFormat> decode_float_format(Decoder& in) {
  constexpr std::array kFormats{kF64, kF32, kTf32, kF16, kBf16, kE5m2, kE4m3};
  const auto format = in.choose({"F64", "F32", "TF32", "F16", "BF16", "E5M2", "E4M3"});
  return format ? std::optional(kFormats[*format]) : std::nullopt;
}

IntegerFormat decode_integer_format(Decoder& in) {
  const auto type = in.choose({"U2", "S2", "U4", "S4", "U8", "S8", "U16", "S16", "U32", "S32", "U64", "S64"});
  return type ? IntegerFormat{static_cast<u8>(2 << *type / 2), *type % 2 == 1} : IntegerFormat{};
}

Rounding decode_rounding(Decoder& in) {
  return static_cast<Rounding>(
      in.choose({"RN", "RZ", "RM", "RP", "ROUND", "TRUNC", "FLOOR", "CEIL"}).value_or(0) % 4);
}

u8 decode_part(Decoder& in) {
  constexpr std::array<u8, 6> kShifts{0, 16, 0, 8, 16, 24};
  return kShifts[in.suffix({"H0", "H1", "B0", "B1", "B2", "B3"}).value_or(0)];
}

void decode_float_source(Decoder& in, Conversion& options) {
  in.source(options.from == kF64 ? Type::Double : options.from == kF32 ? Type::Float : Type::Halves);
  options.shift = decode_part(in);
}

void decode_merged_source(Decoder& in, Conversion& options) {
  in.source();
  options.merges = true;
  in.suffix({"24", "28"});  // how many of its bits fit
  options.merge_shift = decode_part(in);
}

Handler decode_float_packing(Decoder& in) {
  enum Layout : u8 { kTwo, kTwoMerged, kOne, kOneMerged, kPair, kPairMerged };
  const unsigned layout =
      in.require({"PACK_AB", "PACK_AB_MERGE_C", "PACK_B", "MERGE_C", "UNPACK_B", "UNPACK_B_MERGE_C"});
  Conversion options;
  options.to = decode_float_format(in).value_or(kF16);
  options.from = decode_float_format(in).value_or(kF32);
  options.rounding = decode_rounding(in);
  options.clamps_at_zero = in.take("RELU");
  options.stays_finite = in.take("SATFINITE");
  options.elements = layout <= kTwoMerged ? 2 : 1;
  in.destination();
  if (options.elements == 2) {
    in.source(Type::Float);
  } else {
    in.implied_source(0);
  }
  decode_float_source(in, options);
  if (layout % 2 == 1) decode_merged_source(in, options);
  const bool plain = layout == kTwo && options.to.bits() == 16 && options.rounding == Rounding::Nearest &&
                     !options.clamps_at_zero && !options.stays_finite;
  return in.with(plain ? vectorised<pack_halves>() : layout >= kPair ? convert_pair : pack_floats, options);
}

Handler decode_integer_packing(Decoder& in) {
  Conversion options{.integer = decode_integer_format(in), .rounding = decode_rounding(in), .elements = 2};
  const bool from_floats = in.opcode() == F2IP;
  in.require({from_floats ? "F32" : "S32"});
  if (!from_floats) in.require({"SAT"});
  options.nan_to_zero = from_floats && in.take("NTZ");
  options.clamps_at_zero = from_floats && in.take("RELU");
  in.destination();
  in.sources(2, from_floats ? Type::Float : Type::Bits);
  decode_merged_source(in, options);
  return in.with(from_floats ? pack_floats_as_integers : pack_integers, options);
}

}  // namespace

Handler decode_convert(Decoder& in) {
  Conversion options;
  switch (in.opcode()) {
    case F2F:
    case FRND:
      options.to = decode_float_format(in).value_or(kF32);
      options.from = decode_float_format(in).value_or(options.to);
      options.rounding = decode_rounding(in);
      options.flushes = in.take("FTZ");
      in.destination(words(options.to.bits()));
      decode_float_source(in, options);
      return in.with(in.opcode() == FRND ? float_to_float<true> : float_to_float<false>, options);
    case F2I:
      options = {.from = decode_float_format(in).value_or(kF32),
                 .integer = decode_integer_format(in),
                 .rounding = decode_rounding(in),
                 .flushes = in.take("FTZ"),
                 .nan_to_zero = in.take("NTZ")};
      in.destination(words(options.integer.bits));
      decode_float_source(in, options);
      return in.with(vectorised<float_to_integer>(), options);
    case I2F:
    case I2FP: {
      options = {.to = decode_float_format(in).value_or(kF32),
                 .integer = decode_integer_format(in),
                 .rounding = decode_rounding(in)};
      in.destination(words(options.to.bits()));
      in.source(Type::Bits, words(options.integer.bits));
      options.shift = decode_part(in);
      const bool plain =
          options.to == kF32 && options.integer.bits == 32 && options.rounding == Rounding::Nearest;
      return in.with(plain ? vectorised<word_to_float>() : integer_to_float, options);
    }
    case I2I:
      options.integer = decode_integer_format(in);
      in.require({"S32"});
      in.require({"SAT"});
      in.destination();
      in.source();
      return in.with(saturate_integer, options);
    case F2FP: return decode_float_packing(in);
    case I2IP:
    case F2IP: return decode_integer_packing(in);
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
