#include "sim/emulator/polling.hpp"

#include <algorithm>
#include <cstring>

#include "sim/emulator/cluster.hpp"
#include "sim/emulator/grid.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using trace::Space;

constexpr u64 kWordMask = ~u64{3};

SyncLocations& locations_in(Warp& warp, Space space) {
  return space == Space::Shared ? warp.block->cluster->locations : warp.grid->locations;
}

/// The same for all the blocks that can reach the word.
u64 key_of(const Warp& warp, Space space, u64 word) {
  return space == Space::Shared && !trace::is_remote(word) ? trace::remote_address(warp.block->rank, word)
                                                           : word;
}

/// Cheaper than the key, and enough to rule most words out.
u64 offset_of(Space space, u64 word) { return space == Space::Shared ? trace::shared_offset(word) : word; }

void end_turn(Warp& warp) {
  warp.polling.loop = 0;
  if (warp.recorder != nullptr) warp.recorder->unmark();
}

void begin_turn(Warp& warp, const Operation& op) {
  PollingTurn& turn = warp.polling;
  turn.loop = op.sync.loop;
  turn.polls.assign(1, warp.flow.pc);
  turn.lanes = warp.flow.active;
  turn.effects = warp.effects;
  turn.watches.clear();
  if (warp.recorder != nullptr) warp.recorder->mark();
}

/// Calls `visit` once for each word that some lane addresses.
template <class Visit>
void for_each_word(LaneMask lanes, const WideLanes& addresses, Visit visit) {
  while (lanes != 0) {
    const u64 word = addresses[first_lane(lanes)] & kWordMask;
    lanes &= ~lanes_where([&](unsigned lane) { return (addresses[lane] & kWordMask) == word; });
    visit(word);
  }
}

}  // namespace

bool follow_polling(Warp& warp, const Operation& op) {
  PollingTurn& turn = warp.polling;
  const bool goes_on = op.sync.loop == turn.loop && (warp.flow.active & ~turn.lanes) == 0;
  if (turn.loop != 0 && !goes_on) end_turn(warp);
  if (!op.sync.polls) return true;
  if (turn.loop != 0 && std::ranges::count(turn.polls, warp.flow.pc) == 0) {
    turn.polls.push_back(warp.flow.pc);
    return true;
  }

  // Back at some other poll than the turn's first, the warp is in an inner loop, which gets turns of its own.
  const bool fruitless = turn.loop != 0 && warp.flow.pc == turn.polls.front() &&
                         warp.flow.active == turn.lanes && warp.effects == turn.effects;
  if (fruitless && warp.recorder != nullptr) warp.recorder->rewind();
  const bool unchanged = fruitless && std::ranges::none_of(turn.watches, &Watch::changed);
  // It takes two turns to be sure, as a loop may compare what it reads with what it read before.
  if (unchanged && turn.repeats) {
    end_turn(warp);
    warp.flow.park(turn.watches, op.sync.holds_warp);
    return false;
  }
  begin_turn(warp, op);
  turn.repeats = unchanged;
  return true;
}

void watch(Warp& warp, const std::byte* host, unsigned bytes, u32 bits) {
  if (warp.polling.loop == 0) return;
  std::vector<Watch>& watches = warp.polling.watches;
  const std::byte* first = host - std::bit_cast<std::uintptr_t>(host) % 4;
  for (const std::byte* word = first; word < host + bytes; word += 4) {
    if (std::ranges::count(watches, word, &Watch::word) != 0) continue;
    Watch& added = watches.emplace_back(Watch{.word = word, .bits = bits});
    std::memcpy(&added.seen, word, sizeof added.seen);
  }
}

void record_waits(Warp& warp, Space space, LaneMask lanes, const WideLanes& addresses) {
  // Every other waiter gets to look before this warp can signal again, so none waits for more than it needs.
  warp.turn_left = 0;
  if (warp.recorder == nullptr || space == Space::Local) return;
  SyncLocations& locations = locations_in(warp, space);
  for_each_word(lanes, addresses, [&](u64 word) {
    locations.lowest_polled = std::min(locations.lowest_polled, offset_of(space, word));
    locations.highest_polled = std::max(locations.highest_polled, offset_of(space, word));
    if (const u32 count = locations.by_address[key_of(warp, space, word)].awaited)
      warp.recorder->wait(space, word, count);
  });
}

void record_signals(Warp& warp, const Operation& op, Space space, LaneMask lanes,
                    const WideLanes& addresses) {
  const bool may_be_awaited =
      space == Space::Shared || (space == Space::Global && warp.grid->pace == Pace::ByTurns);
  if (warp.recorder == nullptr || !may_be_awaited) return;
  SyncLocations& locations = locations_in(warp, space);
  if (!op.sync.signals) {
    lanes &= lanes_where([&](unsigned lane) {
      const u64 offset = offset_of(space, addresses[lane] & kWordMask);
      return offset >= locations.lowest_polled && offset <= locations.highest_polled;
    });
  }
  for_each_word(lanes, addresses, [&](u64 word) {
    const u64 key = key_of(warp, space, word);
    if (!op.sync.signals && !locations.by_address.contains(key)) return;
    SyncLocation& location = locations.by_address[key];
    if (location.is_mbarrier) return;
    location.awaited = ++location.signals;
    warp.recorder->signal(space, word);
    ++warp.effects;
  });
}

void record_mbarrier_signal(Warp& warp, u64 address, bool ends_phase) {
  ++warp.effects;
  if (warp.recorder == nullptr) return;
  SyncLocation& location = warp.block->cluster->locations.by_address[key_of(warp, Space::Shared, address)];
  location.is_mbarrier = true;
  ++location.signals;
  if (ends_phase) location.awaited = location.signals;
  warp.recorder->signal(Space::Shared, address);
}

}  // namespace warpsim::emulator
