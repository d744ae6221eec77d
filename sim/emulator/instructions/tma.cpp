// The Tensor Memory Accelerator. Each instruction works once for the warp, and its copy finishes at once.
#include <algorithm>
#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/atomic_update.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/mbarrier.hpp"
#include "sim/emulator/instructions/memory_modifiers.hpp"
#include "sim/emulator/tile.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

constexpr unsigned kUnit = 16;

/// The last operand: a bulk copy's size or the offsets of im2col, and above them the ranks of a multicast.
struct Extra {
  u32 low, ranks;

  Extra(const Warp& warp, const Operation& op)
      : low(warp.raw(op.sources[0])[0] & 0xffff), ranks(warp.raw(op.sources[0])[0] >> 16) {}
};

void record_start(Warp& warp, unsigned lane, Space space, u64 address) {
  record_access(warp, space, kLaneBits[lane], broadcast(address));
}

void record_size(Warp& warp, u32 bytes) {
  if (warp.recorder != nullptr) warp.recorder->argument(bytes);
}

/// Calls `write` with each shared address that a copy goes to, and tells the mbarriers. The first operand's
/// registers hold the destination and its mbarrier.
template <class Write>
void deliver(Warp& warp, const Operation& op, unsigned lane, bool multicasts, u32 bytes, Write write) {
  const u32 target = warp.uniforms[op.addresses[0].uniform],
            barrier = warp.uniforms[op.addresses[0].uniform + 1];
  const auto send = [&](u32 target_there, u32 barrier_there) {
    write(cluster_address(warp, target_there));
    complete_transaction(warp, lane, cluster_address(warp, barrier_there), bytes);
  };
  if (!multicasts) send(target, barrier);
  for (const unsigned rank : SetBits(multicasts ? Extra(warp, op).ranks : 0)) {
    const u32 block = rank << trace::kSharedOffsetBits;
    send(block | (target & kOffsetMask), block | (barrier & kOffsetMask));
  }
  record_start(warp, lane, Space::Shared, multicasts ? target & kOffsetMask : cluster_address(warp, target));
}

struct BulkCopy {
  Space to, from;
  bool multicasts;
  std::optional<Atomic> reduction;
  PolicyOperand policy;
};

void copy_in_bulk(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto copy = op.options<BulkCopy>();
  const unsigned lane = first_lane(lanes);
  const u32 size = Extra(warp, op).low * kUnit;
  const u64 start = compute_addresses(warp, op.addresses[1])[lane];
  const std::byte* source = size != 0 ? locate_range(warp, lane, copy.from, start, size, {kUnit}) : nullptr;
  const auto write = [&](u64 address) {
    if (size != 0) write_range(warp, lane, copy.to, address, {source, size}, kUnit, copy.reduction);
  };
  record_size(warp, size);
  copy.policy.record(warp);
  record_start(warp, lane, copy.from, start);
  if (copy.to == Space::Shared) {
    deliver(warp, op, lane, copy.multicasts, size, write);
  } else {
    const u64 target = compute_addresses(warp, op.addresses[0])[lane];
    write(target);
    record_start(warp, lane, copy.to, target);
  }
  ++warp.effects;
}

void note_address(Warp& warp, const Operation& op, LaneMask lanes) {
  record_start(warp, first_lane(lanes), Space::Global, compute_addresses(warp, op.addresses[0])[0]);
}

void prefetch_in_bulk(Warp& warp, const Operation& op, LaneMask lanes) {
  record_size(warp, Extra(warp, op).low * kUnit);
  op.options<PolicyOperand>().record(warp);
  note_address(warp, op, lanes);
}

struct TensorCopy {
  u8 rank;
  u8 first_coordinate;  // among the first operand's registers
  bool is_im2col, multicasts;
  std::optional<Update> reduction;
  PolicyOperand policy;
};

TensorMap read_map(Warp& warp, const Operation& op, unsigned lane) {
  const auto copy = op.options<TensorCopy>();
  const u64 address = compute_addresses(warp, op.addresses[1])[lane];
  if (space_of(address) != Space::Global) {
    throw Fault(lane,
                "a tensor map must lie in global or constant memory, or be a __grid_constant__ parameter");
  }
  if (address % TensorMap::kAlignment != 0) throw Fault(lane, "misaligned tensor map at {:#x}", address);
  const std::byte* bytes = locate_range(warp, lane, Space::Global, address, TensorMap::kBytes, {1});
  const TensorMap map =
      TensorMap::read(std::span<const std::byte, TensorMap::kBytes>(bytes, TensorMap::kBytes));
  record_start(warp, lane, Space::Global, address);
  copy.policy.record(warp, map.l2_promotion);

  if (map.interleave != 0) throw InputError("tensor maps with an interleaved layout are not supported");
  const u32 row_bytes = map.box[0] * map.element_bytes();
  if (row_bytes == 0 || row_bytes % kUnit != 0 || (map.swizzle != 0 && row_bytes > map.swizzle_bytes()) ||
      map.rank > TensorMap::kMaxRank || Tile::bytes_of(map) > trace::Box::kMaxBytes) {
    throw Fault(lane, "the bytes at {:#x} are not a valid tensor map", address);
  }
  if (map.rank != copy.rank || map.is_im2col != copy.is_im2col) {
    throw Fault(lane, "the tensor map is for {}D {} copies", map.rank, map.is_im2col ? "im2col" : "tiled");
  }
  return map;
}

Tile find_tile(Warp& warp, const Operation& op, unsigned lane, const TensorMap& map) {
  Coordinates start{};
  const unsigned first = op.addresses[0].uniform + op.options<TensorCopy>().first_coordinate;
  for (unsigned i = 0; i < map.rank; ++i) start[i] = static_cast<s32>(warp.uniforms[first + i]);
  if (start[0] * s64{map.element_bytes()} % kUnit != 0) {
    throw Fault(lane, "misaligned box: its first coordinate, {}, is not at a multiple of 16 bytes", start[0]);
  }
  Tile tile(map, start, Extra(warp, op).low);
  record_size(warp, Tile::bytes_of(map));
  if (warp.recorder != nullptr) {
    for (const trace::Box& box : tile.boxes()) warp.recorder->box(box);
  }
  return tile;
}

/// Calls `visit(piece in shared memory, offset in the plain tile)` for each 16 bytes.
template <class Visit>
void for_each_piece(Warp& warp, unsigned lane, u64 address, Intent intent, const TensorMap& map,
                    const Tile& tile, Visit visit) {
  constexpr unsigned kTileAlignment = 128;
  if (address % kTileAlignment != 0) {
    throw Fault(lane, "misaligned tile at shared address {:#x}: it needs 128 bytes", address & kOffsetMask);
  }
  // A row takes up the swizzle's whole span.
  const u32 span = map.swizzle_bytes(), pitch = std::max(tile.row_bytes, span), start = address & kOffsetMask;
  std::byte* host =
      locate_range(warp, lane, Space::Shared, address, tile.rows.size() * pitch, {kUnit, intent});
  for (u32 row = 0; row < tile.rows.size(); ++row) {
    for (u32 column = 0; column < tile.row_bytes; column += kUnit) {
      visit(host + (swizzled(start + row * pitch + column, span) - start), row * tile.row_bytes + column);
    }
  }
}

void round_to_tf32(std::vector<std::byte>& floats) {
  for (std::size_t at = 0; at < floats.size(); at += sizeof(u32)) {
    u32 bits = 0;
    std::memcpy(&bits, &floats[at], sizeof bits);
    if ((bits & 0x7f800000) != 0x7f800000) bits = (bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000;
    std::memcpy(&floats[at], &bits, sizeof bits);
  }
}

void load_tensor(Warp& warp, const Operation& op, LaneMask lanes) {
  const unsigned lane = first_lane(lanes);
  const TensorMap map = read_map(warp, op, lane);
  const Tile tile = find_tile(warp, op, lane, map);
  std::vector<std::byte> plain(Tile::bytes_of(map));
  // 0x7ff7, repeated, is a NaN in every format.
  for (std::size_t at = 0; map.fills_with_nan && at < plain.size(); ++at)
    plain[at] = std::byte(at % 2 == 0 ? 0xf7 : 0x7f);
  for (std::size_t row = 0; row < tile.rows.size(); ++row) {
    if (tile.rows[row] == Tile::kOutside) continue;
    std::memcpy(&plain[row * tile.row_bytes + tile.before],
                locate_range(warp, lane, Space::Global, tile.rows[row], tile.inside, {1}), tile.inside);
  }
  if (map.rounds_to_tf32) round_to_tf32(plain);
  deliver(warp, op, lane, op.options<TensorCopy>().multicasts, plain.size(), [&](u64 address) {
    for_each_piece(warp, lane, address, Intent::Store, map, tile,
                   [&](std::byte* piece, u32 offset) { std::memcpy(piece, &plain[offset], kUnit); });
  });
}

Atomic reduction_of(const TensorMap& map, Update update, unsigned lane) {
  using enum Kind;
  constexpr std::array kKinds{Unsigned, Unsigned, Unsigned, Signed, Unsigned, Signed,
                              Half,     Float,    Float,    Double, Bf16};
  const Kind kind = kKinds[map.format];
  const bool takes_halves = update <= Update::Maximum && (kind == Half || kind == Bf16);
  const bool takes_floats = update == Update::Add && (kind == Float || kind == Double);
  if (map.format < TensorMap::kU32 || (kind > Signed && !takes_halves && !takes_floats)) {
    throw Fault(lane, "this reduction does not exist for the tensor map's type of element");
  }
  return {update, kind, static_cast<u8>(std::max(map.element_bytes(), 4U)),
          map.format == TensorMap::kF32Flushed};
}

void store_tensor(Warp& warp, const Operation& op, LaneMask lanes) {
  const unsigned lane = first_lane(lanes);
  const TensorMap map = read_map(warp, op, lane);
  const u32* operands = &warp.uniforms[op.addresses[0].uniform];
  if (!map.is_im2col &&
      std::any_of(operands + 1, operands + 1 + map.rank, [](u32 at) { return at >> 31 != 0; })) {
    throw Fault(lane, "a tensor store cannot start at a negative coordinate");
  }
  const Tile tile = find_tile(warp, op, lane, map);
  std::optional<Atomic> reduction;
  if (const auto update = op.options<TensorCopy>().reduction) reduction = reduction_of(map, *update, lane);

  std::vector<std::byte> plain(Tile::bytes_of(map));
  const u32 source = operands[0] & kOffsetMask;
  for_each_piece(warp, lane, source, Intent::Load, map, tile,
                 [&](const std::byte* piece, u32 offset) { std::memcpy(&plain[offset], piece, kUnit); });
  record_start(warp, lane, Space::Shared, source);
  for (std::size_t row = 0; row < tile.rows.size(); ++row) {
    if (tile.rows[row] == Tile::kOutside) continue;
    write_range(warp, lane, Space::Global, tile.rows[row],
                {&plain[row * tile.row_bytes + tile.before], tile.inside}, 1, reduction);
  }
  ++warp.effects;
}

void prefetch_tensor(Warp& warp, const Operation& op, LaneMask lanes) {
  const Tile tile = find_tile(warp, op, first_lane(lanes), read_map(warp, op, first_lane(lanes)));
  if (warp.grid->origins == nullptr) return;
  for (const u64 row : tile.rows) {
    if (row != Tile::kOutside) warp.grid->reached_ranges.push_back({Space::Global, row, tile.inside});
  }
}

void decode_last_operands(Decoder& in) {
  if (in.next_is(isa::OperandKind::UniformRegister)) in.source();
  if (in.next_is(isa::OperandKind::Descriptor)) in.operand();  // a cache policy
}

Handler decode_bulk_copy(Decoder& in) {
  BulkCopy copy{.multicasts = in.take("MULTICAST"), .policy = PolicyOperand::decode(in)};
  for (Space* space : {&copy.to, &copy.from}) {
    *space = static_cast<Space>(in.require({"G", "S"}));
    in.address(*space == Space::Global);
  }
  decode_last_operands(in);
  if (in.opcode() == UBLKRED) copy.reduction = Atomic::decode(in);
  return in.with(copy_in_bulk, copy);
}

Handler decode_tensor_copy(Decoder& in, Handler handler, u8 first_coordinate) {
  TensorCopy copy{.rank = static_cast<u8>(1 + in.require({"1D", "2D", "3D", "4D", "5D"})),
                  .first_coordinate = first_coordinate,
                  .is_im2col = in.take("IM2COL"),
                  .multicasts = in.take("MULTICAST"),
                  .policy = PolicyOperand::decode(in)};
  if (in.opcode() == UTMAREDG) copy.reduction = Atomic::decode(in).update;
  in.uniform_list(first_coordinate + copy.rank);
  in.address(true);
  decode_last_operands(in);
  return in.with(handler, copy);
}

}  // namespace

Handler decode_tma(Decoder& in) {
  switch (in.opcode()) {
    case UBLKCP:
    case UBLKRED: return decode_bulk_copy(in);
    case UBLKPF:
      in.require({"L2"});
      in.address(true);
      decode_last_operands(in);
      return in.with(prefetch_in_bulk, PolicyOperand::decode(in));
    case UTMALDG: return decode_tensor_copy(in, load_tensor, 2);
    case UTMASTG:
    case UTMAREDG: return decode_tensor_copy(in, store_tensor, 1);
    case UTMAPF: in.require({"L2"}); return decode_tensor_copy(in, prefetch_tensor, 0);
    case UTMACCTL:
      if (in.take("IVALL")) return do_nothing;
      in.require({"PF", "IV"});
      in.address(true);
      return note_address;
    case UTMACMDFLUSH: return do_nothing;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
