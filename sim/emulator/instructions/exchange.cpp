// Instructions in which the lanes of a warp exchange values.
#include <algorithm>

#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/instructions/fragments.hpp"
#include "sim/emulator/vectorised.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/bits.hpp"
#include "sim/trace/warp_recorder.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;

/// The lanes that take part: the running ones, or all that met them at a WARPSYNC.COLLECTIVE.
LaneMask partners(const Warp& warp, LaneMask lanes) {
  return (warp.collective.lanes & lanes) != 0 ? warp.collective.masks[first_lane(lanes)] & warp.flow.alive
                                              : lanes;
}

Lanes offered_values(const Warp& warp, const Operation& op, LaneMask lanes, unsigned word = 0) {
  if ((warp.collective.lanes & lanes) == 0) return warp.read(op.sources[0], word);
  return word == 0 ? warp.collective.values : warp.collective.high_values;
}

enum class Shuffle : u8 { Index, Up, Down, Butterfly };

void shuffle(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto mode = op.options<Shuffle>();
  const Lanes value = offered_values(warp, op, lanes), b = warp.read(op.sources[1]),
              c = warp.read(op.sources[2]);
  Lanes from, valid;
  for (unsigned l = 0; l < kWarpSize; ++l) {
    const u32 step = b[l] & 31, segment = c[l] >> 8 & 31;
    const auto bound = static_cast<s32>((l & segment) | (c[l] & 31 & ~segment));
    const u32 moved = pick(mode == Shuffle::Up, l - step, pick(mode == Shuffle::Down, l + step, l ^ step));
    const auto source =
        static_cast<s32>(pick(mode == Shuffle::Index, (l & segment) | (step & ~segment), moved));
    valid[l] = pick(mode == Shuffle::Up, spread(source >= bound), spread(source <= bound));
    from[l] = pick(valid[l] != 0, source, l);
  }
  warp.write(op.destination, lanes, each_lane([&](unsigned l) { return value[from[l]]; }));
  warp.set_predicate(op.predicate_results[0], lanes, lanes_where([&](unsigned l) { return valid[l] != 0; }));
}

enum class Vote : u8 { All, Any, Equal };

void vote(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto mode = op.options<Vote>();
  const LaneMask voters = partners(warp, lanes);
  const LaneMask ballot =
      voters & ((warp.collective.lanes & lanes) != 0 ? warp.collective.votes : warp.test(op.conditions[0]));
  const bool carried =
      mode == Vote::Any ? ballot != 0 : ballot == voters || (mode == Vote::Equal && ballot == 0);
  warp.write(op.destination, lanes, broadcast(ballot));
  warp.set_predicate(op.predicate_results[0], lanes, spread(carried));
}

struct Match {
  bool all, wide;
};

void match(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<Match>();
  const LaneMask group = partners(warp, lanes);
  const Lanes low = offered_values(warp, op, lanes),
              high = options.wide ? offered_values(warp, op, lanes, 1) : Lanes{};
  Lanes equals{};
  for (const unsigned lane : SetBits(lanes)) {
    equals[lane] =
        group & lanes_where([&](unsigned l) { return (low[l] == low[lane]) & (high[l] == high[lane]); });
  }
  if (!options.all && warp.recorder != nullptr) {
    const LaneMask leaders =
        lanes_where([&](unsigned l) { return (equals[l] & -equals[l]) == kLaneBits[l]; });
    warp.recorder->argument(std::popcount(leaders));  // the hardware takes a turn for each distinct value
  }
  const bool unanimous = std::ranges::count(equals, group) != 0;
  warp.write(op.destination, lanes, options.all && !unanimous ? Lanes{} : equals);
  warp.set_predicate(op.predicate_results[0], lanes, spread(unanimous));
}

struct Reduction {
  enum Kind : u8 { kAnd, kOr, kXor, kSum, kMinimum, kMaximum } kind;
  bool is_signed;

  u32 operator()(u32 a, u32 b) const {
    const u32 bias = is_signed ? 0x80000000 : 0;
    switch (kind) {
      case kAnd: return a & b;
      case kOr: return a | b;
      case kXor: return a ^ b;
      case kSum: return a + b;
      default: return ((a ^ bias) < (b ^ bias)) == (kind == kMinimum) ? a : b;
    }
  }
};

void reduce(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto combine = op.options<Reduction>();
  const LaneMask group = partners(warp, lanes);
  const Lanes value = offered_values(warp, op, lanes);
  u32 result = value[first_lane(group)];
  for (const unsigned lane : SetBits(group & (group - 1))) result = combine(result, value[lane]);
  warp.write(op.destination, lanes, broadcast(result));
}

void elect(Warp& warp, const Operation& op, LaneMask lanes) {
  const LaneMask candidates = partners(warp, lanes) & warp.test(op.conditions[0]);
  warp.write(op.destination, lanes, broadcast(first_lane(candidates)));
  warp.set_predicate(op.predicate_results[0], lanes, candidates & -candidates);
}

void move_matrix(Warp& warp, const Operation& op, LaneMask lanes) {
  warp.write(op.destination, lanes, transpose(warp.read(op.sources[0])));
}

}  // namespace

Handler decode_exchange(Decoder& in) {
  switch (in.opcode()) {
    case SHFL:
      in.predicate_results(1);
      in.destination();
      in.sources(3);
      return in.with(vectorised<shuffle>(), static_cast<Shuffle>(in.require({"IDX", "UP", "DOWN", "BFLY"})));
    case VOTE:
    case VOTEU:
      if (!in.next_is_predicate()) in.destination();
      in.predicate_results(1);
      in.condition();
      return in.with(vote, static_cast<Vote>(in.require({"ALL", "ANY", "EQ"})));
    case MATCH: {
      const Match options{in.require({"ANY", "ALL"}) == 1, in.take("U64")};
      in.predicate_results(1);
      in.destination();
      in.source(Type::Bits, options.wide ? 2 : 1);
      return in.with(vectorised<match>(), options);
    }
    case REDUX:
      in.destination();
      in.source();
      return in.with(reduce, Reduction{static_cast<Reduction::Kind>(
                                           in.choose({"AND", "OR", "XOR", "SUM", "MIN", "MAX"}).value_or(0)),
                                       in.take("S32")});
    case ELECT:
      in.predicate_results(1);
      in.destination();
      in.optional_condition(true);
      return elect;
    case MOVM:
      in.require({"16"});
      in.require({"MT88"});
      in.destination();
      in.source();
      return move_matrix;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
