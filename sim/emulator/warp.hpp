// A warp's state, and reading and writing its operands.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "sim/emulator/clock.hpp"
#include "sim/emulator/convergence.hpp"
#include "sim/emulator/operation.hpp"
#include "sim/emulator/value_origins.hpp"

namespace warpsim::trace {
class WarpRecorder;
}

namespace warpsim::emulator {

struct Block;
struct Grid;

// The first guess at the time, before any replay.
inline constexpr u64 kCyclesPerInstruction = 4;
inline constexpr u64 kCyclesPerNanosecond = 2;

/// Something that a thread may not do. The scheduler adds where it happened.
class Fault : public std::runtime_error {
 public:
  template <class... Args>
  Fault(unsigned lane, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), lane(lane) {}

  unsigned lane;
};

/// The turn of a polling loop that a warp is in.
struct PollingTurn {
  u16 loop = 0;  // 0 if none
  LaneMask lanes = 0;
  u64 effects = 0;         // the warp's, when the turn began
  bool repeats = false;    // the turn before saw the same memory
  std::vector<u32> polls;  // the PCs of those so far
  std::vector<Watch> watches;
};

/// What lanes offer each other when they meet in one collective instruction from different PCs.
struct Collective {
  LaneMask lanes = 0;  // between WARPSYNC.COLLECTIVE and ENDCOLLECTIVE
  Lanes masks{};
  Lanes values{}, high_values{};
  LaneMask votes = 0;
};

struct Warp {
  struct alignas(64) Register {
    Lanes lanes;
  };

  std::vector<Register> registers;
  std::array<LaneMask, kUnusedPredicate + 1> predicates{};
  Convergence flow;
  std::array<u32, isa::kURZ + 2> uniforms{};  // URZ reads as a pair of zeros

  Grid* grid = nullptr;
  Block* block = nullptr;
  trace::WarpRecorder* recorder = nullptr;  // null unless tracing
  unsigned index = 0;                       // in the block

  u32 turn_left = 0;  // instructions; a handler ends the turn by clearing it
  u64 clock = 0;      // that guess
  u64 effects = 0;    // counts the steps that other warps can notice
  // What a whole warp can wait at, besides the block's barriers from 0 up.
  static constexpr int kNoBarrier = -1, kClusterBarrier = -2, kWarpgroup = -3, kRegisterPool = -4;
  int waits_at = kNoBarrier;
  u32 cluster_arrivals = 0;
  u32 held_registers = 0, wanted_registers = 0;  // for each thread, as setmaxnreg changes them
  u32 barrier_result = 0;                        // of BAR.RED
  std::vector<std::byte> stack;                  // local memory, of all lanes
  std::array<Lanes, 2> return_pc{};              // which compiled code uses only as a spare pair of registers
  WarpClock reading;
  PollingTurn polling;
  Collective collective;
  std::vector<ValueOrigins> origins;  // of its values, by Dataflow's numbers; empty unless they are followed

  void stop_at(int barrier) {
    waits_at = barrier;
    turn_left = 0;
  }

  Lanes& reg(unsigned number) { return registers[number].lanes; }

  /// One word of an operand, as stored.
  Lanes raw(const Source& source, unsigned word = 0) const {
    if (source.place == Place::Register) return registers[source.index + word].lanes;
    if (source.place == Place::Uniform) return broadcast(uniforms[source.index + word]);
    return broadcast(static_cast<u32>(source.value >> (word == 0 ? 0 : 32)));
  }

  /// The register of that number, or zeros for RZ.
  Lanes raw(u8 number) const { return number == isa::kRZ ? Lanes{} : registers[number].lanes; }

  Lanes read(const Source& source, unsigned word = 0) const {
    const Lanes value = raw(source, word);
    return each_lane(
        [&, keep = source.keep, flip = source.flip](unsigned l) { return (value[l] & keep) ^ flip; });
  }

  /// An integer with its negation complete.
  Lanes read_signed(const Source& source) const {
    const Lanes value = read(source);
    return each_lane([&, one = u32{source.negated}](unsigned l) { return value[l] + one; });
  }

  /// A pair of registers. Only the upper one bears a double's sign.
  WideLanes read_wide(const Source& source) const {
    const Lanes low = raw(source), high = read(source, 1);
    return each_lane([&](unsigned l) { return join_words(low[l], high[l]); });
  }

  LaneMask test(Condition condition) const {
    return predicates[condition.index] ^ spread(condition.inverted);
  }

  void write(Destination destination, LaneMask lanes, const Lanes& value, unsigned word = 0) {
    if (destination.place == Place::Register) {
      Lanes& target = reg(destination.index + word);
      if (lanes == kAllLanes) {
        target = value;
      } else {
        target = each_lane([&](unsigned l) { return pick(has_lane(lanes, l), value[l], target[l]); });
      }
    } else if (destination.place == Place::Uniform) {
      uniforms[destination.index + word] = value[first_lane(lanes)];
    }
  }

  void write_wide(Destination destination, LaneMask lanes, const WideLanes& value) {
    write(destination, lanes, each_lane([&](unsigned l) { return static_cast<u32>(value[l]); }));
    write(destination, lanes, each_lane([&](unsigned l) { return static_cast<u32>(value[l] >> 32); }), 1);
  }

  void set_predicate(u8 number, LaneMask lanes, LaneMask value) {
    if (number >= kFirstUniformPredicate) {
      predicates[number] = spread((value & lanes) != 0);
    } else {
      predicates[number] = (predicates[number] & ~lanes) | (value & lanes);
    }
  }
};

}  // namespace warpsim::emulator
