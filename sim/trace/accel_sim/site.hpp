// One instruction of a kernel, as Accel-Sim's tracer describes it, and as SASS.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/isa/instruction.hpp"
#include "sim/trace/line_reader.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::trace::accel_sim {

struct Site {
  std::uint32_t offset = 0;  // in its function
  std::uint32_t source_line = 0;
  std::string text;  // the part of its lines that never changes: from the destinations to the width

  isa::Instruction instruction;  // without operands
  std::string result;            // empty if it writes no register
  std::vector<std::string> sources;
  std::vector<std::int64_t> immediates;
  bool has_addresses = false;
  bool is_guarded = false;  // seen with fewer lanes than the instructions around it

  /// `next` is the instruction below it, if that ever ran.
  std::string sass(const Site* next) const;
};

/// Reads from the destinations to the width, and leaves `words` there. Throws InputError for an instruction
/// that cannot be simulated from such a trace.
Site read_site(Words& words);

/// A BAR's barrier and thread count, where the trace holds both.
std::optional<std::pair<unsigned, unsigned>> named_barrier(const Site& site);

}  // namespace warpsim::trace::accel_sim
