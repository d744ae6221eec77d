#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpsim::isa {

enum class Opcode : std::uint8_t {
#define WARPSIM_OPCODE(name, ...) name,
#include "sim/isa/opcodes.def"
#undef WARPSIM_OPCODE
};

/// The unit that executes an instruction.
enum class Pipe : std::uint8_t {
  Fp32,
  Multiply,  // integer multiplication, on part of the FP32 lanes
  Integer,   // also logic, comparisons and moves
  Fp16,
  Fp16Matrix,  // HFMA2.MMA: a second way for FP16, which doubles its rate on sm_80 and sm_90
  Fp64,
  Special,  // transcendentals, bit counts and slow conversions
  Uniform,
  Branch,
  Tensor,
  Control,  // special registers and other requests to SM-wide units
  Constant,
  LoadStore,
  Texture,  // also surfaces
  None,
};
inline constexpr unsigned kPipes = static_cast<unsigned>(Pipe::None) + 1;

/// The compiler covers a fixed latency with stall counts, and a variable one with a dependence counter.
enum class Timing : std::uint8_t { Fixed, Variable };

/// Which leading operands an instruction writes.
enum class Results : std::uint8_t {
  None,
  Register,  // one register, with the predicates just before and after it
  Predicate,
  TwoPredicates,
  Vote,  // all but the last
};

/// What an instruction does at the addresses that a trace records for it.
enum class AccessKind : std::uint8_t { None, Load, Store, Atomic, Reduction, Copy };

struct OpcodeInfo {
  std::string_view name;
  Pipe pipe;
  Timing timing;
  Results results;
  AccessKind access;
};

constexpr bool is_surface_access(Opcode opcode) {
  return opcode == Opcode::SULD || opcode == Opcode::SUST || opcode == Opcode::SURED;
}

const OpcodeInfo& info(Opcode opcode);
std::optional<Opcode> find_opcode(std::string_view name);

}  // namespace warpsim::isa
