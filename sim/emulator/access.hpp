// From an instruction's addresses to the host's memory, with the checks that make a fault.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "sim/emulator/cluster.hpp"
#include "sim/emulator/grid.hpp"
#include "sim/emulator/warp.hpp"

namespace warpsim::emulator {

struct Atomic;

using trace::Space;
using HostPointers = LanesOf<std::byte*>;

/// The space that an instruction names. A generic address may lie in any.
enum class Reach : u8 { Global, Shared, Local, Generic };
enum class Intent : u8 { Load, Store, Atomic };

struct Request {
  unsigned bytes = 4;  // a power of two, and the alignment
  Intent intent = Intent::Load;
};

/// Shared and local addresses have 24 bits; above them is the block's rank in its cluster.
inline constexpr u32 kOffsetMask = kWindowBytes - 1;

inline WideLanes compute_addresses(const Warp& warp, const AddressOperand& operand,
                                   u32 narrow_mask = kOffsetMask) {
  const Source base{.place = operand.base == isa::kRZ ? Place::Nowhere : Place::Register,
                    .index = operand.base};
  const Lanes low = warp.raw(base);
  const u32 uniform = warp.uniforms[operand.uniform];
  if (!operand.wide) {
    const u32 offset = uniform + operand.offset;
    const unsigned shift = operand.scale_shift;
    return each_lane([&](unsigned l) { return u64{((low[l] << shift) + offset) & narrow_mask}; });
  }
  const Lanes high = operand.wide_base ? warp.raw(base, 1) : Lanes{};
  const u64 offset = join_words(uniform, warp.uniforms[operand.uniform + 1]) + operand.offset;
  return each_lane([&](unsigned l) { return join_words(low[l], high[l]) + offset; });
}

inline Space space_of(u64 generic) {
  if (generic >> 32 == kSharedWindow >> 32) return Space::Shared;
  return generic - kLocalWindow < kWindowBytes ? Space::Local : Space::Global;
}

/// From a shared address with a rank to the form that traces and the functions below take.
inline u64 cluster_address(const Warp& warp, u32 address) {
  const unsigned rank = address >> trace::kSharedOffsetBits;
  return rank == warp.block->rank ? address & kOffsetMask
                                  : trace::remote_address(rank, address & kOffsetMask);
}

bool is_in_ended_block(const Warp& warp, u64 shared_address);

/// Throws OutOfTurn if the warp's block runs ahead of its turn.
void require_turn(const Warp& warp);
/// Throws MustTakeTurns if `op` would show that the blocks run one after another.
inline void require_turns_for(const Warp& warp, const Operation& op) {
  if (op.sync.sees_other_blocks && warp.grid->pace != Pace::ByTurns) [[unlikely]]
    throw MustTakeTurns();
}
/// Of a block that runs ahead of its turn.
Journal& journal_for_write(const Warp& warp);

inline RecentAllocation& recent_allocation(const Warp& warp, Intent intent) {
  auto& recent = warp.grid->recent_allocations[intent == Intent::Load ? 0 : 1];
  return recent[warp.flow.pc % recent.size()];
}

/// Adds an access to the running instruction's record.
inline trace::Access& record_access(Warp& warp, Space space, LaneMask lanes, const WideLanes& addresses) {
  trace::Access& access = warp.grid->accesses[warp.grid->access_count++];
  access.space = space;
  access.lanes = lanes;
  access.addresses = addresses;
  return access;
}

/// The host's view of `size` bytes that start at a multiple of `request.bytes`. Throws Fault.
std::byte* locate_range(Warp& warp, unsigned lane, Space space, u64 address, u64 size, Request request);
/// As above, for one access to a generic address.
std::byte* locate_generic(Warp& warp, unsigned lane, u64 address, Request request);

/// Stores `bytes`, or reduces with them. Throws Fault.
void write_range(Warp& warp, unsigned lane, Space space, u64 address, std::span<const std::byte> bytes,
                 unsigned alignment, const std::optional<Atomic>& reduction);

/// Enters a global load or store in the journal, and points a store at it.
void pass_through_journal(Warp& warp, LaneMask lanes, Request request, HostPointers& hosts);

/// Tells whoever watches `range` of an access. The `following` lanes each continue the run of the one before.
void observe_lanes(Warp& warp, const RecentAllocation& range, LaneMask lanes, LaneMask following,
                   const WideLanes& addresses, Request request);

void locate_each_lane(Warp& warp, Reach reach, LaneMask lanes, const WideLanes& addresses, Request request,
                      HostPointers& hosts);

/// Checks and records an access, and gives the host's pointer for each of `lanes`. Throws Fault.
inline HostPointers locate(Warp& warp, Reach reach, LaneMask lanes, const WideLanes& addresses,
                           Request request) {
  Grid& grid = *warp.grid;
  const RecentAllocation& recent = recent_allocation(warp, request.intent);
  const Allocation range = reach == Reach::Shared
                               ? Allocation{0, grid.shared_bytes, warp.block->shared.data()}
                               : static_cast<const Allocation&>(recent);
  // Nearly always, all lanes lie in the allocation that the instruction used last.
  const u64 last = range.size - request.bytes, low_bits = request.bytes - 1;
  const WideLanes offsets =
      each_lane([&](unsigned l) { return (addresses[l] - range.address) & -u64{has_lane(lanes, l)}; });
  u64 outside = last, misaligned = 0;
  for (const u64 offset : offsets) {
    outside |= offset | (last - offset);
    misaligned |= offset;
  }
  HostPointers hosts;
  if (reach == Reach::Local || static_cast<s64>(outside) < 0 || (misaligned & low_bits) != 0) {
    locate_each_lane(warp, reach, lanes, addresses, request, hosts);
    return hosts;
  }
  if (warp.recorder != nullptr || grid.code->has_polling_loops || grid.origins != nullptr) {
    record_access(warp, reach == Reach::Shared ? Space::Shared : Space::Global, lanes, addresses);
  }
  for (unsigned l = 0; l < kWarpSize; ++l) hosts[l] = range.host + offsets[l];
  if (reach == Reach::Shared) return hosts;
  if (recent.is_observed) {
    LaneMask following = 0;
    for (unsigned l = 1; l < kWarpSize; ++l)
      following |= kLaneBits[l] & spread(offsets[l] - offsets[l - 1] <= request.bytes);
    observe_lanes(warp, recent, lanes, following & lanes & lanes << 1, addresses, request);
  }
  if (recent.is_journaled) pass_through_journal(warp, lanes, request, hosts);
  return hosts;
}

}  // namespace warpsim::emulator
