#include "sim/emulator/instructions/mbarrier.hpp"

#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

constexpr Request kWhole{8, Intent::Atomic};
constexpr u64 kPhase = bit(63);

u64 load(const std::byte* host) {
  u64 state = 0;
  std::memcpy(&state, host, sizeof state);
  return state;
}

void store(std::byte* host, u64 state) { std::memcpy(host, &state, sizeof state); }

/// sm_80: the low word is 2^30 less the expected arrivals. The high word counts up, and carries into the
/// phase.
u64 arrive_on_ampere(u64 state) {
  const u64 next = state + bit(32);
  if (((next ^ state) & kPhase) == 0) return next;
  return next + ((bit(30) + static_cast<u32>(state)) << 32);
}

/// sm_90: the negated counts of expected and of pending arrivals, and the bytes still to come.
struct Change {
  u32 arrivals = 0, bytes = 0;
  bool drops = false;

  u64 apply(u64 state) const {
    constexpr u64 kCount = bit(20) - 1, kBytes = bit(21) - 1;
    const u64 expected = ((state >> 1) + (drops ? arrivals : 0)) & kCount;
    const u64 outstanding = ((state >> 21) + bytes) & kBytes;
    const u64 pending = ((state >> 43) + arrivals) & kCount;
    const bool complete = pending == 0 && outstanding == 0;
    return ((state & kPhase) ^ (complete ? kPhase : 0)) | (complete ? expected : pending) << 43 |
           outstanding << 21 | expected << 1;
  }
};

/// Applies `update(state, lane)` for each lane, signals once at each barrier, and gives the states that the
/// lanes found.
template <class Update>
WideLanes update_barriers(Warp& warp, const WideLanes& addresses, LaneMask lanes, Update update) {
  // sm_80 code polls the high word.
  const u32 polled_offset =
      isa::architecture(warp.grid->code->kernel.architecture).has_transaction_barriers ? 0 : 4;
  const HostPointers hosts = locate(warp, Reach::Shared, lanes, addresses, kWhole);
  WideLanes found{};
  while (lanes != 0) {
    const u64 address = addresses[first_lane(lanes)];
    const LaneMask here = lanes & lanes_where([&](unsigned l) { return addresses[l] == address; });
    bool ends_phase = false;
    for (const unsigned lane : SetBits(here)) {
      found[lane] = load(hosts[lane]);
      store(hosts[lane], update(found[lane], lane));
      ends_phase |= ((found[lane] ^ load(hosts[lane])) & kPhase) != 0;
    }
    record_mbarrier_signal(warp, address + polled_offset, ends_phase);
    lanes &= ~here;
  }
  return found;
}

void arrive_ampere(Warp& warp, const Operation& op, LaneMask lanes) {
  const WideLanes addresses = compute_addresses(warp, op.addresses[0]);
  warp.write_wide(op.destination, lanes, update_barriers(warp, addresses, lanes, [](u64 state, unsigned) {
                    return arrive_on_ampere(state);
                  }));
}

struct Arrival {
  enum Amount : u8 { kNone, kOne, kMinusOne, kOperand, kMinusOperand };

  Amount arrivals = kOne, bytes = kOperand;
  bool drops = false;
  bool reaches_cluster = false;
  bool gives_lanes = false;  // in the low word, with the state from before any of them in the high one
};

void arrive(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Arrival>();
  const Lanes operand = warp.read(op.sources[0]);
  WideLanes addresses = compute_addresses(warp, op.addresses[0], options.reaches_cluster ? ~0U : kOffsetMask);
  for (const unsigned lane : SetBits(options.reaches_cluster ? lanes : 0)) {
    addresses[lane] = cluster_address(warp, static_cast<u32>(addresses[lane]));
    // Kernels release their last buffers to a block that may have ended, and on a GPU the timing saves them.
    if (is_in_ended_block(warp, addresses[lane])) lanes &= ~kLaneBits[lane];
  }
  if (lanes == 0) return;
  const WideLanes found = update_barriers(warp, addresses, lanes, [&](u64 state, unsigned lane) {
    const std::array<u32, 5> amounts{0, 1, ~0U, operand[lane], -operand[lane]};
    return Change{amounts[options.arrivals], amounts[options.bytes], options.drops}.apply(state);
  });
  WideLanes results = found;
  for (const unsigned lane : SetBits(options.gives_lanes ? lanes : 0)) {
    const LaneMask together =
        lanes & lanes_where([&](unsigned l) { return addresses[l] == addresses[lane]; });
    results[lane] = join_words(together, found[first_lane(together) % kWarpSize] >> 32);
  }
  warp.write_wide(op.destination, lanes, results);
}

void exchange(Warp& warp, const Operation& op, LaneMask lanes) {
  const unsigned lane = first_lane(lanes);
  std::byte* host =
      locate(warp, Reach::Shared, kLaneBits[lane], compute_addresses(warp, op.addresses[0]), kWhole)[lane];
  const u64 old = load(host);
  store(host, warp.read_wide(op.sources[0])[lane]);
  warp.write_wide(op.destination, lanes, broadcast(old));
  ++warp.effects;
}

/// True once the phase whose parity is the operand's top bit has ended.
void check_phase(Warp& warp, const Operation& op, LaneMask lanes) {
  const WideLanes addresses = compute_addresses(warp, op.addresses[0]);
  const HostPointers hosts = locate(warp, Reach::Shared, lanes, addresses, kWhole);
  const Lanes parity = warp.read(op.sources[0]);
  const LaneMask ended =
      lanes & lanes_where([&](unsigned l) { return load(hosts[l]) >> 63 != parity[l] >> 31; });
  for (const unsigned lane : SetBits(lanes & ~ended)) watch(warp, hosts[lane] + 4, 4, kPhase >> 32);
  record_waits(warp, Space::Shared, ended, addresses);
  warp.set_predicate(op.predicate_results[0], lanes, ended);
}

Handler decode_arrival(Decoder& in) {
  using enum Arrival::Amount;
  constexpr std::array<Arrival, 6> kArrivals{{{kOne, kOperand},
                                              {kOne, kNone},
                                              {kOperand, kNone},
                                              {kNone, kOne},
                                              {kNone, kOperand},
                                              {kNone, kMinusOperand}}};
  Arrival options = kArrivals[in.choose({"A1TR", "A1T0", "ART0", "A0T1", "A0TR", "A0TX"}).value_or(0)];
  options.reaches_cluster = in.take("RED");
  options.drops = in.take("OPTOUT");
  options.gives_lanes = in.take("TMASK");
  in.destination(2);
  in.address(false);
  in.source();
  return in.with(arrive, options);
}

}  // namespace

Handler decode_ampere_arrival(Decoder& in) {
  in.require({"64"});
  in.destination(2);
  in.address(false);
  return arrive_ampere;
}

Handler decode_copy_arrival(Decoder& in) {
  in.require({"LDGSTSBAR"});
  in.require({"64"});
  in.address(false);
  if (!isa::architecture(in.architecture()).has_transaction_barriers) return arrive_ampere;
  return in.with(arrive, in.require({"TRANSCNT", "ARVCNT"}) == 0 ? Arrival{Arrival::kNone, Arrival::kMinusOne}
                                                                 : Arrival{Arrival::kOne, Arrival::kNone});
}

Handler decode_syncs(Decoder& in) {
  enum Kind : u8 { kArrive, kCheck, kExchange, kInvalidate };
  in.ignore({"TRANS64", "64"});
  switch (in.require({"ARRIVE", "PHASECHK", "EXCH", "CCTL"})) {
    case kArrive: return decode_arrival(in);
    case kCheck:
      in.take("TRYWAIT");
      in.predicate_results(1);
      in.address(false);
      in.source();
      return check_phase;
    case kExchange:
      in.destination(2);
      in.address(false);
      in.source(Type::Bits, 2);
      return exchange;
    default:
      in.ignore({"IV", "IVALL", "WB", "WBALL"});
      if (in.peek() != nullptr) in.address(false);
      return do_nothing;
  }
}

void complete_transaction(Warp& warp, unsigned lane, u64 address, u32 bytes) {
  std::byte* host = locate_range(warp, lane, Space::Shared, address, kWhole.bytes, kWhole);
  const u64 old = load(host);
  store(host, Change{.bytes = -bytes}.apply(old));
  record_mbarrier_signal(warp, address, ((old ^ load(host)) & kPhase) != 0);
}

}  // namespace warpsim::emulator
