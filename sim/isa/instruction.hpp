#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/isa/opcode.hpp"
#include "sim/isa/operand.hpp"

namespace warpsim::isa {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kInstructionBytes = 16;

using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = 0xffffffff;

/// One SASS instruction, as written. Modifiers, suffixes and names are in upper case.
struct Instruction {
  Opcode opcode = Opcode::NOP;
  std::vector<std::string> modifiers;
  Operand guard{.kind = OperandKind::Predicate, .index = kPT};
  std::vector<Operand> operands;

  bool has(std::string_view modifier) const;
  bool is_guarded() const { return guard.index != kPT || guard.invert; }
};

/// A transfer of control, between positions in a kernel's code.
struct Jump {
  std::uint32_t from = 0, to = 0;
};

/// Reads `@!P0 IADD3.X R1, R2, -0x1, RZ, P0, !PT`, with numbers for branch targets. Throws InputError.
Instruction parse_instruction(std::string_view text);

}  // namespace warpsim::isa
