// What an instruction's text says of its access, for traces whose source does not say.
#pragma once

#include "sim/trace/step.hpp"

namespace warpsim::trace {

/// Whether the address, rather than the opcode, decides the space.
constexpr bool has_generic_address(isa::Opcode opcode) {
  return opcode == isa::Opcode::LD || opcode == isa::Opcode::ST || opcode == isa::Opcode::ATOM;
}

/// Global for a generic address, and the source's for a copy.
constexpr Space usual_space(isa::Opcode opcode) {
  using enum isa::Opcode;
  switch (opcode) {
    case LDS:
    case LDSM:
    case STS:
    case STSM:
    case ATOMS:
    case ARRIVES:
    case STAS:
    case REDAS:
    case SYNCS: return Space::Shared;
    case LDL:
    case STL: return Space::Local;
    case LDC: return Space::Constant;
    default: return Space::Global;
  }
}

/// The lanes whose addresses count: a matrix load or store has eight for each matrix.
inline LaneMask address_lanes(const isa::Instruction& instruction) {
  const bool moves_matrices =
      instruction.opcode == isa::Opcode::LDSM || instruction.opcode == isa::Opcode::STSM;
  return !moves_matrices || instruction.has("4") ? isa::kAllLanes : instruction.has("2") ? 0xffff : 0xff;
}

}  // namespace warpsim::trace
