#include "sim/emulator/instructions/atomic_update.hpp"

#include <algorithm>
#include <cstring>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/comparison.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

u32 update_halves(Update update, FloatFormat format, u32 old, u32 operand) {
  u32 result = 0;
  for (const unsigned shift : {0, 16}) {
    const double a = widen(old >> shift, format), b = widen(operand >> shift, format);
    const u32 extreme = FloatExtremum{}(bits_of(static_cast<float>(a)), bits_of(static_cast<float>(b)),
                                        update == Update::Minimum, 0);
    const double value = update == Update::Add ? a + b : as_float(extreme);
    result |= narrow(value, format, Rounding::Nearest) << shift;
  }
  return result;
}

/// The memory system passes a NaN on as it is, even a signalling one.
u64 add_doubles(u64 old, u64 operand) {
  if (std::isnan(as_double(operand))) return operand;
  return std::isnan(as_double(old)) ? old : bits_of(as_double(old) + as_double(operand));
}

u64 update_integer(const Atomic& atomic, u64 old, u64 operand) {
  const u64 bias = atomic.kind == Kind::Signed ? bit(8 * atomic.bytes - 1) : 0;
  switch (atomic.update) {
    case Update::Add: return old + operand;
    case Update::Minimum: return std::min(old ^ bias, operand ^ bias) ^ bias;
    case Update::Maximum: return std::max(old ^ bias, operand ^ bias) ^ bias;
    case Update::Increment: return old >= operand ? 0 : old + 1;
    case Update::Decrement: return old == 0 || old > operand ? operand : old - 1;
    case Update::And: return old & operand;
    case Update::Or: return old | operand;
    default: return old ^ operand;
  }
}

struct NamedType {
  std::string_view name;
  Kind kind;
  u8 bytes;
};

// Single halves come only in bulk, where they can be taken in pairs.
constexpr NamedType kTypes[] = {
    {"32", Kind::Unsigned, 4},   {"64", Kind::Unsigned, 8},  {"U64", Kind::Unsigned, 8},
    {"128", Kind::Unsigned, 16}, {"S32", Kind::Signed, 4},   {"S64", Kind::Signed, 8},
    {"SD32", Kind::Signed, 4},   {"SD64", Kind::Signed, 8},  {"F32", Kind::Float, 4},
    {"F32X2", Kind::Float, 8},   {"F32X4", Kind::Float, 16}, {"F64", Kind::Double, 8},
    {"F16", Kind::Half, 4},      {"F16X2", Kind::Half, 4},   {"F16X4", Kind::Half, 8},
    {"F16X8", Kind::Half, 16},   {"BF16", Kind::Bf16, 4},    {"BF16X2", Kind::Bf16, 4},
    {"BF16X4", Kind::Bf16, 8},   {"BF16X8", Kind::Bf16, 16}};

}  // namespace

Atomic Atomic::decode(Decoder& in) {
  Atomic atomic{.update = static_cast<Update>(in.require(
                    {"ADD", "MIN", "MAX", "INC", "DEC", "AND", "OR", "XOR", "EXCH", "CAS", "CAST"})),
                .flushes = in.take("FTZ")};
  if (atomic.update == Update::TrySwap) in.require({"SPIN"});
  in.take("RN");
  for (const NamedType& type : kTypes) {
    if (!in.take(type.name)) continue;
    atomic.kind = type.kind;
    atomic.bytes = type.bytes;
    break;
  }
  return atomic;
}

Atomic::Words Atomic::apply(const Words& old, const Words& operand, const Words& replacement) const {
  if (update == Update::Exchange) return operand;
  if (update >= Update::Swap) return old == operand ? replacement : old;
  Words result{};
  if (kind == Kind::Float || kind == Kind::Half || kind == Kind::Bf16) {
    const auto flush = [&](u32 bits) { return flushes ? flush_denormal(bits) : bits; };
    for (unsigned i = 0; i < bytes / 4U; ++i) {
      result[i] = kind == Kind::Float
                      ? flush(canonical(as_float(flush(old[i])) + as_float(flush(operand[i]))))
                      : update_halves(update, kind == Kind::Half ? kF16 : kBf16, old[i], operand[i]);
    }
    return result;
  }
  const u64 a = join_words(old[0], old[1]), b = join_words(operand[0], operand[1]);
  const u64 value = kind == Kind::Double ? add_doubles(a, b) : update_integer(*this, a, b);
  return {static_cast<u32>(value), bytes == 8 ? static_cast<u32>(value >> 32) : 0};
}

void Atomic::reduce(std::byte* target, const std::byte* operands, u32 size) const {
  for (u32 offset = 0; offset < size; offset += bytes) {
    const u32 part = std::min<u32>(bytes, size - offset);  // a row of halves may end within a pair
    Words old{}, operand{};
    std::memcpy(old.data(), target + offset, part);
    std::memcpy(operand.data(), operands + offset, part);
    std::memcpy(target + offset, apply(old, operand).data(), part);
  }
}

}  // namespace warpsim::emulator
