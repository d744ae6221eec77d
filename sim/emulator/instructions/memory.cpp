// Loads and stores.
#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/fragments.hpp"
#include "sim/emulator/instructions/memory_modifiers.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct Transfer {
  Reach reach;
  Width width;
  PolicyOperand policy;
};

template <class T>
Lanes gather(const HostPointers& hosts, unsigned offset) {
  return each_lane([&](unsigned l) {
    T value;
    std::memcpy(&value, hosts[l] + offset, sizeof value);
    return static_cast<u32>(value);
  });
}

/// True if memory changed.
template <class T>
bool scatter(const HostPointers& hosts, unsigned offset, LaneMask lanes, const Lanes& values) {
  T changes = 0;
  for (const unsigned lane : SetBits(lanes)) {
    T old;
    const auto value = static_cast<T>(values[lane]);
    std::memcpy(&old, hosts[lane] + offset, sizeof old);
    std::memcpy(hosts[lane] + offset, &value, sizeof value);
    changes |= old ^ value;
  }
  return changes != 0;
}

std::span<const trace::Access> accesses(const Warp& warp) {
  return {warp.grid->accesses.data(), warp.grid->access_count};
}

void load(Warp& warp, const Operation& op, LaneMask lanes) {
  require_turns_for(warp, op);
  const auto [reach, width, policy] = op.options<Transfer>();
  policy.record(warp);
  const HostPointers hosts =
      locate(warp, reach, lanes, compute_addresses(warp, op.addresses[0]), {width.bytes});
  if (op.sync.waits) {
    for (const unsigned lane : SetBits(lanes)) watch(warp, hosts[lane], width.bytes);
    for (const trace::Access& access : accesses(warp))
      record_waits(warp, access.space, access.lanes, access.addresses);
  }
  if (width.bytes >= 4) {
    for (unsigned word = 0; word < width.words(); ++word)
      warp.write(op.destination, lanes, gather<u32>(hosts, 4 * word), word);
    return;
  }
  const Lanes value = width.bytes == 1 ? gather<u8>(hosts, 0) : gather<u16>(hosts, 0);
  const u32 sign = width.is_signed ? 1U << (8 * width.bytes - 1) : 0;
  warp.write(op.destination, lanes, each_lane([&](unsigned l) { return (value[l] ^ sign) - sign; }));
}

void store(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto [reach, width, policy] = op.options<Transfer>();
  policy.record(warp);
  const HostPointers hosts =
      locate(warp, reach, lanes, compute_addresses(warp, op.addresses[0]), {width.bytes, Intent::Store});
  bool changed = false;
  for (unsigned word = 0; word < width.words(); ++word) {
    const Lanes value = warp.raw(op.sources[0], word);
    if (width.bytes >= 4) {
      changed |= scatter<u32>(hosts, 4 * word, lanes, value);
    } else {
      changed = width.bytes == 1 ? scatter<u8>(hosts, 0, lanes, value) : scatter<u16>(hosts, 0, lanes, value);
    }
  }
  if (!changed) return;
  ++warp.effects;
  if (!warp.grid->code->has_polling_loops) return;
  for (const trace::Access& access : accesses(warp))
    record_signals(warp, op, access.space, access.lanes, access.addresses);
}

// A hint never faults, and does nothing outside global memory.
void note_hint(Warp& warp, const Operation& op, LaneMask lanes) {
  const WideLanes addresses = compute_addresses(warp, op.addresses[0]);
  lanes &= lanes_where([&](unsigned l) { return space_of(addresses[l]) == Space::Global; });
  if (lanes == 0) return;
  record_access(warp, Space::Global, lanes, each_lane([&](unsigned l) { return addresses[l] & ~u64{3}; }));
}

struct ConstantLoad {
  /// How its address goes into the trace.
  enum Trace : u8 { kNothing, kArgument, kAccess };

  u8 bank;
  Width width;
  Trace trace;
};

void load_constant(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto [bank, width, trace] = op.options<ConstantLoad>();
  const auto value_at = [&, bank = bank, width = width](u64 offset) {
    const u64 value = warp.grid->constant(bank, offset, width.bytes);
    return width.is_signed ? extend(value, 8 * width.bytes, true) : value;
  };
  WideLanes addresses = compute_addresses(warp, op.addresses[0], 0xffff);
  const WideLanes values = op.addresses[0].base == isa::kRZ
                               ? broadcast(value_at(addresses[0]))
                               : each_lane([&](unsigned l) { return value_at(addresses[l]); });
  if (width.bytes == 8) {
    warp.write_wide(op.destination, lanes, values);
  } else {
    warp.write(op.destination, lanes, each_lane([&](unsigned l) { return static_cast<u32>(values[l]); }));
  }
  if (warp.recorder == nullptr || trace == ConstantLoad::kNothing) return;
  if (trace == ConstantLoad::kArgument)
    return warp.recorder->argument(bank << 16 | static_cast<u32>(addresses[0]));
  for (u64& address : record_access(warp, Space::Constant, lanes, addresses).addresses)
    address |= u64{bank} << 16;
}

struct Matrices {
  u8 count;
  bool transposed;

  /// Eight lanes address the rows of each matrix.
  LaneMask addressing_lanes() const { return bit(8 * count) - 1; }
};

constexpr unsigned kRowBytes = 16, kRowWords = 4;

void load_matrices(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Matrices>();
  const HostPointers rows = locate(warp, Reach::Shared, options.addressing_lanes(),
                                   compute_addresses(warp, op.addresses[0]), {kRowBytes});
  for (unsigned index = 0; index < options.count; ++index) {
    Lanes matrix;
    for (unsigned row = 0; row < 8; ++row)
      std::memcpy(&matrix[kRowWords * row], rows[8 * index + row], kRowBytes);
    warp.write(op.destination, lanes, options.transposed ? transpose(matrix) : matrix, index);
  }
}

void store_matrices(Warp& warp, const Operation& op, LaneMask) {
  const auto options = op.options<Matrices>();
  const HostPointers rows = locate(warp, Reach::Shared, options.addressing_lanes(),
                                   compute_addresses(warp, op.addresses[0]), {kRowBytes, Intent::Store});
  for (unsigned index = 0; index < options.count; ++index) {
    Lanes matrix = warp.raw(op.sources[0], index);
    if (options.transposed) matrix = transpose(matrix);
    for (unsigned row = 0; row < 8; ++row)
      std::memcpy(rows[8 * index + row], &matrix[kRowWords * row], kRowBytes);
  }
  ++warp.effects;
}

struct SpaceQuery {
  Space space;
  bool own_block = false;
};

void query_space(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto query = op.options<SpaceQuery>();
  const WideLanes addresses = compute_addresses(warp, op.addresses[0]);
  const LaneMask inside = lanes_where([&](unsigned l) {
    return space_of(addresses[l]) == query.space &&
           !(query.own_block && trace::is_remote(cluster_address(warp, static_cast<u32>(addresses[l]))));
  });
  warp.write(op.destination, lanes, each_lane([&](unsigned l) { return spread(has_lane(inside, l)); }));
  warp.set_predicate(op.predicate_results[0], lanes, inside);
}

Handler decode_transfer(Decoder& in, Reach reach, Intent intent) {
  ignore_ordering_and_caching(in);
  const Width width = Width::decode(in);
  if (intent == Intent::Load) in.destination(width.words());
  in.address(reach == Reach::Global || reach == Reach::Generic);
  if (intent == Intent::Store) in.source(Type::Bits, width.words());
  return in.with(intent == Intent::Load ? vectorised<load>() : vectorised<store>(),
                 Transfer{reach, width, PolicyOperand::decode(in)});
}

Handler decode_constant_load(Decoder& in) {
  const Width width = Width::decode(in);
  in.destination(width.words());
  const u8 bank = in.constant_address();
  const bool is_indexed = in.instruction().operands.back().uniform != isa::kURZ;
  const auto trace = in.opcode() == LDC ? ConstantLoad::kAccess
                     : is_indexed       ? ConstantLoad::kArgument
                                        : ConstantLoad::kNothing;
  return in.with(vectorised<load_constant>(), ConstantLoad{bank, width, trace});
}

Matrices decode_matrices(Decoder& in) {
  in.require({"16"});
  return {static_cast<u8>(1 << in.choose({"1", "2", "4"}).value_or(0)), in.require({"M88", "MT88"}) == 1};
}

}  // namespace

Handler decode_memory(Decoder& in) {
  switch (in.opcode()) {
    case LD: return decode_transfer(in, Reach::Generic, Intent::Load);
    case LDG: return decode_transfer(in, Reach::Global, Intent::Load);
    case LDS: return decode_transfer(in, Reach::Shared, Intent::Load);
    case LDL: return decode_transfer(in, Reach::Local, Intent::Load);
    case ST: return decode_transfer(in, Reach::Generic, Intent::Store);
    case STG: return decode_transfer(in, Reach::Global, Intent::Store);
    case STS: return decode_transfer(in, Reach::Shared, Intent::Store);
    case STL: return decode_transfer(in, Reach::Local, Intent::Store);
    case LDC:
    case ULDC: return decode_constant_load(in);
    case LDSM: {
      const Matrices options = decode_matrices(in);
      in.destination(options.count);
      in.address(false);
      return in.with(vectorised<load_matrices>(), options);
    }
    case STSM: {
      const Matrices options = decode_matrices(in);
      in.address(false);
      in.source(Type::Bits, options.count);
      return in.with(store_matrices, options);
    }
    case QSPC: {
      // D is the shared memory of the whole cluster.
      constexpr std::array<SpaceQuery, 4> kSpaces{
          {{Space::Global}, {Space::Shared, true}, {Space::Local}, {Space::Shared}}};
      in.take("E");
      in.predicate_results(1);
      in.destination();
      in.address(true);
      return in.with(query_space, kSpaces[in.require({"G", "S", "L", "D"})]);
    }
    case CCTL:
      in.ignore({"E", "D", "IV", "IVALL", "IVALLP", "WB", "WBALL", "PF1", "PF2", "PML2", "RML2", "DML2"});
      if (in.peek() != nullptr) in.address(true);
      return isa::is_line_hint(in.instruction()) ? note_hint : do_nothing;
    case MEMBAR: in.ignore({"ALL", "SC", "CTA", "SM", "GPU", "SYS", "VC"}); return do_nothing;
    case FENCE: in.ignore({"VIEW", "ASYNC", "S", "G"}); return do_nothing;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
