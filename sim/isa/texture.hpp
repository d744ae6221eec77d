// The operands of texture and surface instructions, whose registers depend on the geometry and the modifiers.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "sim/isa/instruction.hpp"

namespace warpsim::isa {

enum class Geometry : std::uint8_t { Line, Plane, Volume, Cube };

constexpr unsigned coordinate_count(Geometry geometry) {
  return geometry == Geometry::Cube ? 3 : static_cast<unsigned>(geometry) + 1;
}

/// Where an instruction finds the handle of its texture or surface.
struct HandleOperand {
  OperandKind kind = OperandKind::Constant;  // or Register, or UniformRegister
  std::uint8_t index = 0;                    // the register, or the constant's bank
  std::uint16_t word = 0;                    // in the bank
};

/// The register of each value, or RZ if the instruction has none.
struct TextureOperands {
  HandleOperand handle;
  Geometry geometry = Geometry::Line;
  std::array<std::uint8_t, 3> coordinates{kRZ, kRZ, kRZ};
  std::uint8_t layer = kRZ;
  std::uint8_t level = kRZ;
  std::uint8_t offsets = kRZ;  // four bits for each coordinate
  /// By the screen's x and then by its y, for each coordinate.
  std::array<std::uint8_t, 4> gradients{kRZ, kRZ, kRZ, kRZ};
  /// Results by component, or the words that a surface instruction loads or stores. With .F16, two components
  /// share a register.
  std::array<std::uint8_t, 4> data{kRZ, kRZ, kRZ, kRZ};
};

/// Throws InputError if the operands do not suit the opcode.
TextureOperands texture_operands(const Instruction& instruction);

/// Whether `name`, such as 2D or ARRAY_CUBE, is an operand that only these instructions have.
bool is_texture_keyword(std::string_view name);

}  // namespace warpsim::isa
