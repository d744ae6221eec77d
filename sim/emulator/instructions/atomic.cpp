// Atomics and reductions. Lanes take their turns from the lowest up.
#include <algorithm>
#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/mbarrier.hpp"
#include "sim/emulator/instructions/memory_modifiers.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

enum class Update : u8 { Add, Minimum, Maximum, Increment, Decrement, And, Or, Xor, Exchange, Swap, TrySwap };
enum class Kind : u8 { Unsigned, Signed, Float, Double, Half, Bf16 };

struct Atomic {
  Reach reach = Reach::Global;
  Update update = Update::Add;
  Kind kind = Kind::Unsigned;
  u8 bytes = 4;
  bool flushes = false;
};

using Words = std::array<u32, 4>;

u32 update_halves(Update update, FloatFormat format, u32 old, u32 operand) {
  u32 result = 0;
  for (const unsigned shift : {0, 16}) {
    const double a = widen(old >> shift, format), b = widen(operand >> shift, format);
    const double value = update == Update::Add       ? a + b
                         : update == Update::Minimum ? std::fmin(a, b)
                                                     : std::fmax(a, b);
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

Words updated(const Atomic& atomic, const Words& old, const Words& operand, const Words& replacement) {
  if (atomic.update == Update::Exchange) return operand;
  if (atomic.update >= Update::Swap) return old == operand ? replacement : old;
  Words result{};
  if (atomic.kind == Kind::Float || atomic.kind == Kind::Half || atomic.kind == Kind::Bf16) {
    const auto flush = [&](u32 bits) { return atomic.flushes ? flush_denormal(bits) : bits; };
    for (unsigned i = 0; i < atomic.bytes / 4U; ++i) {
      result[i] =
          atomic.kind == Kind::Float
              ? flush(canonical(as_float(flush(old[i])) + as_float(flush(operand[i]))))
              : update_halves(atomic.update, atomic.kind == Kind::Half ? kF16 : kBf16, old[i], operand[i]);
    }
    return result;
  }
  const u64 a = join_words(old[0], old[1]), b = join_words(operand[0], operand[1]);
  const u64 value = atomic.kind == Kind::Double ? add_doubles(a, b) : update_integer(atomic, a, b);
  return {static_cast<u32>(value), atomic.bytes == 8 ? static_cast<u32>(value >> 32) : 0};
}

/// The lanes for which a generic atomic works. For the others the compiler's code falls back on a loop.
LaneMask supported_lanes(const Atomic& atomic, const WideLanes& addresses) {
  const bool works_in_shared =
      atomic.update >= Update::Exchange || (atomic.kind <= Kind::Signed && atomic.bytes == 4);
  return lanes_where([&](unsigned l) {
    return space_of(addresses[l]) == Space::Global ||
           (space_of(addresses[l]) == Space::Shared && works_in_shared);
  });
}

/// In shared memory, CAST.SPIN gives up at once for all but one of the lanes that meet in a bank.
LaneMask one_lane_a_bank(LaneMask lanes, const WideLanes& addresses, unsigned bytes) {
  constexpr unsigned kBankRowBytes = 128;
  u64 taken = 0;
  for (const unsigned lane : SetBits(lanes)) {
    // Wide accesses are served by half-warps.
    const u64 bank = bit(addresses[lane] % kBankRowBytes / bytes + (bytes == 8 ? lane / 16 * 16 : 0));
    if ((taken & bank) != 0) lanes &= ~kLaneBits[lane];
    taken |= bank;
  }
  return lanes;
}

void run_atomic(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto atomic = op.options<Atomic>();
  const unsigned words = atomic.bytes / 4;
  const WideLanes addresses = compute_addresses(warp, op.addresses[0]);
  if (atomic.reach == Reach::Generic && op.predicate_results[0] != kUnusedPredicate) {
    const LaneMask supported = supported_lanes(atomic, addresses);
    warp.set_predicate(op.predicate_results[0], lanes, supported);
    lanes &= supported;
    if (lanes == 0) return;
  } else {
    warp.set_predicate(op.predicate_results[0], lanes, kAllLanes);
  }
  const HostPointers hosts = locate(warp, atomic.reach, lanes, addresses, {atomic.bytes, Intent::Atomic});

  std::array<Lanes, 4> operands, replacements, results;
  for (unsigned i = 0; i < words; ++i) {
    operands[i] = warp.raw(op.sources[0], i);
    replacements[i] = warp.raw(op.sources[1], i);
    results[i] = {};
  }
  LaneMask changed = 0;
  for (const unsigned lane :
       SetBits(atomic.update == Update::TrySwap ? one_lane_a_bank(lanes, addresses, atomic.bytes) : lanes)) {
    Words old{}, operand{}, replacement{};
    for (unsigned i = 0; i < words; ++i) {
      std::memcpy(&old[i], hosts[lane] + 4 * i, 4);
      operand[i] = operands[i][lane];
      replacement[i] = replacements[i][lane];
    }
    const Words result = updated(atomic, old, operand, replacement);
    for (unsigned i = 0; i < words; ++i) {
      std::memcpy(hosts[lane] + 4 * i, &result[i], 4);
      results[i][lane] = atomic.update == Update::TrySwap ? u32{i == 0 && old == operand} : old[i];
      if (result[i] != old[i]) changed |= kLaneBits[lane];
    }
  }
  for (unsigned i = 0; i < words; ++i) warp.write(op.destination, lanes, results[i], i);

  if (changed != 0) ++warp.effects;
  // A ticket from a work queue: let the other warps draw theirs.
  if (atomic.reach != Reach::Shared && op.destination.place != Place::Nowhere) warp.turn_left = 0;
  if (!warp.grid->code->has_polling_loops) return;
  for (const trace::Access& access : std::span(warp.grid->accesses.data(), warp.grid->access_count)) {
    if (op.sync.waits) {
      for (const unsigned lane : SetBits(access.lanes)) watch(warp, hosts[lane], atomic.bytes);
      record_waits(warp, access.space, access.lanes, access.addresses);
    }
    record_signals(warp, op, access.space, access.lanes & changed, access.addresses);
  }
}

void decode_type(Decoder& in, Atomic& atomic) {
  using enum Kind;
  constexpr std::array<std::pair<Kind, u8>, 15> kTypes{{{Unsigned, 4},
                                                        {Unsigned, 8},
                                                        {Unsigned, 16},
                                                        {Signed, 4},
                                                        {Signed, 8},
                                                        {Float, 4},
                                                        {Float, 8},
                                                        {Float, 16},
                                                        {Double, 8},
                                                        {Half, 4},
                                                        {Half, 8},
                                                        {Half, 16},
                                                        {Bf16, 4},
                                                        {Bf16, 8},
                                                        {Bf16, 16}}};
  const auto type = in.choose({"32", "64", "128", "S32", "S64", "F32", "F32X2", "F32X4", "F64", "F16X2",
                               "F16X4", "F16X8", "BF16X2", "BF16X4", "BF16X8"});
  std::tie(atomic.kind, atomic.bytes) = kTypes[type.value_or(0)];
  atomic.flushes = in.take("FTZ");
  in.take("RN");
}

Handler decode_update(Decoder& in, Reach reach, bool has_result) {
  ignore_ordering_and_caching(in);
  Atomic atomic{.reach = reach};
  atomic.update = static_cast<Update>(
      in.require({"ADD", "MIN", "MAX", "INC", "DEC", "AND", "OR", "XOR", "EXCH", "CAS", "CAST"}));
  if (atomic.update == Update::TrySwap) in.require({"SPIN"});
  decode_type(in, atomic);
  if (has_result) {
    in.predicate_results(1);
    in.destination(atomic.bytes / 4);
  }
  in.address(reach != Reach::Shared);
  if (in.take("POPC")) {
    atomic.update = Update::Add;
    in.implied_source(1);
  } else {
    in.source(Type::Bits, atomic.bytes / 4);
  }
  if (atomic.update >= Update::Swap) in.source(Type::Bits, atomic.bytes / 4);
  return in.with(run_atomic, atomic);
}

}  // namespace

Handler decode_atomic(Decoder& in) {
  switch (in.opcode()) {
    case ATOM: return decode_update(in, Reach::Generic, true);
    case ATOMG: return decode_update(in, Reach::Global, true);
    case ATOMS: return in.take("ARRIVE") ? decode_ampere_arrival(in) : decode_update(in, Reach::Shared, true);
    case RED: return decode_update(in, Reach::Generic, false);
    case REDG: return decode_update(in, Reach::Global, false);
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
