#include "sim/emulator/access.hpp"

#include <algorithm>
#include <cstring>

#include "sim/emulator/bounds.hpp"
#include "sim/emulator/checkpoint.hpp"
#include "sim/emulator/diagnosis.hpp"
#include "sim/emulator/journal.hpp"
#include "sim/emulator/races.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

constexpr u64 kStackPiece = 16;  // the widest access

std::string describe(Space space, u64 address, u64 size, Request request) {
  constexpr std::array kSpaces{"global", "shared", "local"};
  constexpr std::array kIntents{"load", "store", "atomic"};
  const bool remote = space == Space::Shared && trace::is_remote(address);
  return fmt::format("{}-byte {} {} at {:#x}{}", size, kSpaces[static_cast<unsigned>(space)],
                     kIntents[static_cast<unsigned>(request.intent)],
                     remote ? address & kOffsetMask : address,
                     remote ? fmt::format(" in the block of rank {}", trace::remote_rank(address)) : "");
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

/// Atomics are left to their handlers, which know the operation.
std::byte* enter_in_journal(Warp& warp, std::byte* host, u32 size, Intent intent) {
  if (intent == Intent::Store) return journal_for_write(warp).store(host, size);
  if (intent == Intent::Load) warp.grid->journal->note_load(host, size);
  return host;
}

u32 running_pc(const Warp& warp) {
  return std::min<u32>(warp.flow.pc - 1, warp.grid->code->kernel.code.size() - 1);
}

RecentAllocation begin_using(Grid& grid, const Allocation& allocation, bool writes) {
  grid.footprint[allocation.address] |= writes ? kWritten : kRead;
  RecentAllocation recent{allocation, &allocation};
  recent.is_journaled =
      grid.journal != nullptr && (writes || grid.checked_allocations->contains(allocation.address));
  recent.may_race = grid.races != nullptr && grid.races->watches(allocation);
  recent.is_tracked = allocation.region == Region::Managed || (writes && grid.memory->checkpoint != nullptr);
  if (grid.pager != nullptr) recent.pages = grid.pager->pages_of(allocation);
  recent.is_observed =
      recent.pages != nullptr || recent.may_race || recent.is_tracked || grid.pace == Pace::InStep;
  return recent;
}

[[gnu::always_inline]] inline void observe(Warp& warp, const RecentAllocation& range, const Run& run) {
  Grid& grid = *warp.grid;
  if (grid.pace == Pace::InStep) warp.turn_left = 0;
  if (range.pages != nullptr) range.pages->reach(run.address, run.end);
  if (range.may_race) grid.race_log.add(run);
  if (!range.is_tracked) return;
  if (grid.journal != nullptr) return grid.tracked_log.add(run);
  if (run.writes && grid.memory->checkpoint != nullptr)
    grid.memory->checkpoint->save(*run.allocation, run.address, run.end);
  if (range.region == Region::Managed) grid.memory->touch_managed(run.address, run.end, run.writes);
}

/// Gives zeros, where a GPU gives whatever happens to be there. The first time, it keeps the fault as a
/// warning.
template <class MakeFault>
std::byte* serve_stray_load(Warp& warp, unsigned lane, MakeFault fault) {
  alignas(kStackPiece) static std::array<std::byte, kStackPiece> zeros{};
  const u32 pc = running_pc(warp);
  if (const auto [warning, is_new] = warp.grid->stray_loads.try_emplace(pc); is_new) {
    warning->second =
        describe_thread(warp, pc, lane, fault().what()) + ". A GPU would serve it, so it reads zeros";
  }
  return zeros.data();
}

}  // namespace

bool is_in_ended_block(const Warp& warp, u64 shared_address) {
  const std::vector<Block>& blocks = warp.block->cluster->blocks;
  const unsigned rank = trace::remote_rank(shared_address);
  return rank < blocks.size() && blocks[rank].live_warps == 0;
}

void require_turn(const Warp& warp) {
  if (warp.grid->journal != nullptr) throw OutOfTurn();
}

Journal& journal_for_write(const Warp& warp) {
  // Whether a turn of a polling loop stays in the trace depends on whether its writes changed anything.
  if (warp.polling.loop != 0) throw OutOfTurn();
  return *warp.grid->journal;
}

void pass_through_journal(Warp& warp, LaneMask lanes, Request request, HostPointers& hosts) {
  const LaneMask following = lanes << 1 & lanes & lanes_where([&](unsigned l) {
                               return hosts[l] - hosts[(l - 1) % kWarpSize] == request.bytes;
                             });
  for (const unsigned first : SetBits(lanes & ~following)) {
    const unsigned count = 1 + std::countr_one(following >> first >> 1);
    std::byte* place = enter_in_journal(warp, hosts[first], count * request.bytes, request.intent);
    for (unsigned i = 0; i < count; ++i) hosts[first + i] = place + i * request.bytes;
  }
}

void observe_lanes(Warp& warp, const RecentAllocation& range, LaneMask lanes, LaneMask following,
                   const WideLanes& addresses, Request request) {
  Run run{range.original, 0, 0, running_pc(warp), request.intent != Intent::Load};
  for (const unsigned first : SetBits(lanes & ~following)) {
    run.address = addresses[first];
    run.end = addresses[first + std::countr_one(following >> first >> 1)] + request.bytes;
    observe(warp, range, run);
  }
}

std::byte* locate_range(Warp& warp, unsigned lane, Space space, u64 address, u64 size, Request request) {
  const auto fail = [&](std::string_view kind, const std::string& detail) {
    return Fault(lane, "{} {}{}", kind, describe(space, address, size, request), detail);
  };
  if (address % request.bytes != 0) throw fail("misaligned", "");
  Grid& grid = *warp.grid;
  const bool writes = request.intent != Intent::Load;
  const bool is_one_load = !writes && size == request.bytes;
  if (grid.origins != nullptr) grid.reached_ranges.push_back({space, address, size, writes});
  if (space == Space::Shared) {
    std::vector<Block>& blocks = warp.block->cluster->blocks;
    const unsigned rank = trace::is_remote(address) ? trace::remote_rank(address) : warp.block->rank;
    if (rank >= blocks.size())
      throw fail("out-of-bounds", fmt::format(" (the cluster's last rank is {})", blocks.size() - 1));
    if (is_in_ended_block(warp, address)) throw fail("late", " (that block has exited)");
    const u32 offset = trace::shared_offset(address);
    if (fits({0, grid.shared_bytes}, offset, size, request)) return blocks[rank].shared.data() + offset;
    const auto fault = [&] {
      return fail("out-of-bounds",
                  fmt::format(" (the block's shared memory ends at {:#x})", grid.shared_bytes));
    };
    if (!is_one_load || offset >= round_up(grid.shared_bytes, kSharedUnit)) throw fault();
    return serve_stray_load(warp, lane, fault);
  }
  if (space == Space::Local) {
    if (address >= kStackBytes)
      throw fail("out-of-bounds", " (outside the thread's stack, or the stack overflowed)");
    grow_stack(warp, address);
    const u64 offset = stack_offset(address);
    return &warp.stack[(offset / kStackPiece * kWarpSize + lane) * kStackPiece + offset % kStackPiece];
  }
  RecentAllocation& recent = recent_allocation(warp, request.intent);
  if (!fits(recent, address, size, request)) {
    const Allocation* found = grid.memory->at_or_before(address);
    if (found == nullptr || !fits(*found, address, size, request)) {
      const StrayAddress stray = explain_stray(*grid.memory, address, grid.parameters);
      const auto fault = [&] { return fail("out-of-bounds", fmt::format(" ({})", stray.describe(address))); };
      if (!stray.is_served || !is_one_load) throw fault();
      return serve_stray_load(warp, lane, fault);
    }
    recent = begin_using(grid, *found, writes);
  }
  if (recent.is_observed)
    observe(warp, recent, {recent.original, address, address + size, running_pc(warp), writes});
  std::byte* host = recent.host + (address - recent.address);
  return recent.is_journaled ? enter_in_journal(warp, host, size, request.intent) : host;
}

void write_range(Warp& warp, unsigned lane, Space space, u64 address, std::span<const std::byte> bytes,
                 unsigned alignment, const std::optional<Atomic>& reduction) {
  const u32 size = bytes.size();
  std::byte* target =
      locate_range(warp, lane, space, address, size, {alignment, reduction ? Intent::Atomic : Intent::Store});
  if (!reduction) {
    std::memmove(target, bytes.data(), size);
  } else if (space == Space::Global && warp.grid->journal != nullptr) {
    std::memcpy(journal_for_write(warp).reduce(target, size, *reduction), bytes.data(), size);
  } else {
    reduction->reduce(target, bytes.data(), size);
  }
}

std::byte* locate_generic(Warp& warp, unsigned lane, u64 address, Request request) {
  const Space space = space_of(address);
  return locate_range(warp, lane, space, space == Space::Global ? address : address & kOffsetMask,
                      request.bytes, request);
}

void locate_each_lane(Warp& warp, Reach reach, LaneMask lanes, const WideLanes& addresses, Request request,
                      HostPointers& hosts) {
  for (const Space space : {Space::Global, Space::Shared, Space::Local}) {
    LaneMask here = static_cast<Reach>(space) == reach ? lanes : 0;
    if (reach == Reach::Generic)
      here = lanes & lanes_where([&](unsigned l) { return space_of(addresses[l]) == space; });
    if (here == 0) continue;
    trace::Access& access = record_access(warp, space, here, addresses);
    if (space == Space::Shared && reach == Reach::Generic) {
      for (u64& address : access.addresses) address = cluster_address(warp, static_cast<u32>(address));
    }
    if (space == Space::Local) {
      for (u64& address : access.addresses) address &= kOffsetMask;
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
