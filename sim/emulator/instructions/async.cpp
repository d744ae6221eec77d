// Asynchronous copies. Here they finish at once, which no correct program can tell.
#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/atomic_update.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/mbarrier.hpp"
#include "sim/emulator/instructions/memory_modifiers.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

struct Copy {
  u8 bytes;
  bool partial;  // the source address's low bits count the bytes to fill with zeros
};

void copy_to_shared(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto [bytes, partial] = op.options<Copy>();
  const LaneMask reading = lanes & warp.test(op.conditions[0]);
  const WideLanes marked = compute_addresses(warp, op.addresses[1]);
  const u64 marks = partial ? bytes - 1 : 0;
  HostPointers sources{};
  if (reading != 0) {
    sources = locate(warp, Reach::Global, reading, each_lane([&](unsigned l) { return marked[l] & ~marks; }),
                     {bytes});
  }
  const HostPointers targets =
      locate(warp, Reach::Shared, lanes, compute_addresses(warp, op.addresses[0]), {bytes, Intent::Store});
  for (const unsigned lane : SetBits(lanes)) {
    const unsigned copied = has_lane(reading, lane) ? bytes - (marked[lane] & marks) : 0;
    if (copied == 16) {
      std::memcpy(targets[lane], sources[lane], 16);
      continue;
    }
    std::memset(targets[lane], 0, bytes);
    if (copied != 0) std::memcpy(targets[lane], sources[lane], copied);
  }
  ++warp.effects;
}

constexpr unsigned kBulkUnit = 16;

struct BulkCopy {
  Space to, from;
  std::optional<Atomic> reduction;
};

void reduce_into(std::byte* target, const std::byte* source, u32 size, const Atomic& reduction) {
  for (u32 offset = 0; offset < size; offset += reduction.bytes) {
    Atomic::Words old{}, operand{};
    std::memcpy(old.data(), target + offset, reduction.bytes);
    std::memcpy(operand.data(), source + offset, reduction.bytes);
    std::memcpy(target + offset, reduction.apply(old, operand).data(), reduction.bytes);
  }
}

/// One copy for the whole warp. A copy to shared memory names its mbarrier in the register after its address.
void copy_in_bulk(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto [to, from, reduction] = op.options<BulkCopy>();
  const unsigned lane = first_lane(lanes);
  const u32 size = (warp.raw(op.sources[0])[lane] & 0xffff) * kBulkUnit;
  if (size != 0) {
    const WideLanes targets = compute_addresses(warp, op.addresses[0]),
                    sources = compute_addresses(warp, op.addresses[1]);
    const std::byte* source = locate_range(warp, lane, from, sources[lane], size, {kBulkUnit});
    std::byte* target = locate_range(warp, lane, to, targets[lane], size, {kBulkUnit, Intent::Store});
    if (reduction) {
      reduce_into(target, source, size, *reduction);
    } else {
      std::memmove(target, source, size);
    }
    record_access(warp, from, kLaneBits[lane], sources);
    record_access(warp, to, kLaneBits[lane], targets);
  }
  if (warp.recorder != nullptr) warp.recorder->argument(size);
  if (to == Space::Shared)
    complete_transaction(warp, lane, warp.uniforms[op.addresses[0].uniform + 1] & kOffsetMask, size);
  ++warp.effects;
}

Handler decode_bulk_copy(Decoder& in) {
  BulkCopy copy{};
  for (Space* space : {&copy.to, &copy.from}) {
    *space = static_cast<Space>(in.require({"G", "S"}));
    in.address(*space == Space::Global);
  }
  in.source();
  if (in.next_is(isa::OperandKind::Descriptor)) in.operand();  // a cache policy
  if (in.opcode() == UBLKRED) copy.reduction = Atomic::decode(in);
  return in.with(copy_in_bulk, copy);
}

}  // namespace

Handler decode_async(Decoder& in) {
  switch (in.opcode()) {
    case LDGSTS:
      ignore_ordering_and_caching(in);
      in.address(false);
      in.address(true);
      in.optional_condition(true);
      return in.with(vectorised<copy_to_shared>(), Copy{Width::decode(in).bytes, in.take("ZFILL")});
    case UBLKCP:
    case UBLKRED: return decode_bulk_copy(in);
    case UBLKPF:
      in.take("L2");
      while (in.peek() != nullptr) in.operand();
      return do_nothing;
    case ARRIVES: return decode_copy_arrival(in);
    case SYNCS: return decode_syncs(in);
    case DEPBAR:
      in.take("LE");
      while (in.peek() != nullptr) in.operand();
      return do_nothing;
    case LDGDEPBAR:
    case UTMACMDFLUSH: return do_nothing;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
