#include "sim/emulator/access.hpp"

#include <algorithm>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

constexpr u64 kStackPiece = 16;  // the widest access
constexpr u64 kNearby = 1 << 20;

std::string describe(Space space, u64 address, u64 size, Request request) {
  constexpr std::array kSpaces{"global", "shared", "local"};
  constexpr std::array kIntents{"load", "store", "atomic"};
  return fmt::format("{}-byte {} {} at {:#x}", size, kSpaces[static_cast<unsigned>(space)],
                     kIntents[static_cast<unsigned>(request.intent)], address);
}

/// Compilers and libraries widen loads and small atomics to an aligned piece, so only its start must be
/// inside.
bool fits(const Allocation& range, u64 address, u64 size, Request request) {
  if (request.intent == Intent::Store) return range.holds(address, size);
  return range.holds(address, size - request.bytes + 1);
}

/// Counts from the stack's top, piece by piece, so that the part in use has the lowest offsets.
u64 stack_offset(u64 address) {
  return (kStackBytes - 1 - address) / kStackPiece * kStackPiece + address % kStackPiece;
}

/// The lanes' stacks are interleaved, and grow as they are used.
void grow_stack(Warp& warp, u64 address) {
  if (address >= kStackBytes) return;
  const u64 size = round_up(stack_offset(address) + 1, kStackPiece) * kWarpSize;
  if (size > warp.stack.size()) warp.stack.resize(size);
}

}  // namespace

std::byte* locate_range(Warp& warp, unsigned lane, Space space, u64 address, u64 size, Request request) {
  const auto fail = [&](std::string_view kind, const std::string& detail) {
    return Fault(lane, "{} {}{}", kind, describe(space, address, size, request), detail);
  };
  if (address % request.bytes != 0) throw fail("misaligned", "");
  Grid& grid = *warp.grid;
  if (space == Space::Shared) {
    if (fits({0, grid.shared_bytes}, address, size, request)) return warp.block->shared.data() + address;
    throw fail("out-of-bounds", fmt::format(" (the block's shared memory ends at {:#x})", grid.shared_bytes));
  }
  if (space == Space::Local) {
    if (address >= kStackBytes)
      throw fail("out-of-bounds", " (outside the thread's stack, or the stack overflowed)");
    grow_stack(warp, address);
    const u64 offset = stack_offset(address);
    return &warp.stack[(offset / kStackPiece * kWarpSize + lane) * kStackPiece + offset % kStackPiece];
  }
  Allocation& recent = grid.recent_allocations[warp.flow.pc % grid.recent_allocations.size()];
  if (!fits(recent, address, size, request)) {
    const Allocation* found = grid.memory->at_or_before(address);
    if (found == nullptr || address - found->address > found->size + kNearby)
      throw fail("out-of-bounds", " (in no allocation)");
    if (!fits(*found, address, size, request)) {
      throw fail("out-of-bounds", fmt::format(" (offset {} in an allocation of {} bytes)",
                                              address - found->address, found->size));
    }
    recent = *found;
  }
  return recent.host + (address - recent.address);
}

std::byte* locate_generic(Warp& warp, unsigned lane, u64 address, unsigned bytes) {
  const Space space = space_of(address);
  return locate_range(warp, lane, space, space == Space::Global ? address : address & kOffsetMask, bytes,
                      {bytes});
}

void locate_each_lane(Warp& warp, Reach reach, LaneMask lanes, const WideLanes& addresses, Request request,
                      HostPointers& hosts) {
  for (const Space space : {Space::Global, Space::Shared, Space::Local}) {
    LaneMask here = static_cast<Reach>(space) == reach ? lanes : 0;
    if (reach == Reach::Generic)
      here = lanes & lanes_where([&](unsigned l) { return space_of(addresses[l]) == space; });
    if (here == 0) continue;
    trace::Access& access = record_access(warp, space, here, addresses);
    if (space != Space::Global) {
      for (u64& address : access.addresses) address &= kOffsetMask;
    }
    if (space == Space::Local) {
      // Growing moves the stack, so it must be done before any pointer is taken.
      for (const unsigned lane : SetBits(here)) grow_stack(warp, access.addresses[lane]);
    }
    for (const unsigned lane : SetBits(here)) {
      u64& address = access.addresses[lane];
      hosts[lane] = locate_range(warp, lane, space, address, request.bytes, request);
      if (space == Space::Local) address = stack_offset(address);
    }
  }
  // Like the fast path, give the other lanes something that is safe to read.
  std::byte* const readable = hosts[first_lane(lanes)];
  for (const unsigned lane : SetBits(~lanes)) hosts[lane] = readable;
}

}  // namespace warpsim::emulator
