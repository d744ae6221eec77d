// What an instruction needs from the SM, worked out from its opcode, modifiers and operands.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/isa/hopper.hpp"
#include "sim/isa/instruction.hpp"

namespace warpsim::isa {

/// One numbering for all four register files.
using RegisterId = std::uint16_t;
inline constexpr RegisterId kFirstUniform = 256;
inline constexpr RegisterId kFirstPredicate = kFirstUniform + 64;
inline constexpr RegisterId kFirstUniformPredicate = kFirstPredicate + 8;
inline constexpr RegisterId kRegisterIds = kFirstUniformPredicate + 8;

inline constexpr unsigned kSourceSlots = 3;

struct SourceSlot {
  std::uint8_t first = kRZ;
  std::uint8_t count = 0;  // of consecutive registers; 0 if the slot holds none
  bool reuse = false;
};

enum class MatrixRate : std::uint8_t { Fp16, Fp16ToFp32, Tf32, Int8, Fp64 };

struct MatrixWork {
  MatrixRate rate = MatrixRate::Fp16;
  bool sparse = false;      // of an mma.sync
  unsigned multiplies = 0;  // at that rate: sparse and narrower types count for less
};

struct Usage {
  Pipe pipe = Pipe::None;
  Timing timing = Timing::Fixed;
  AccessKind access = AccessKind::None;
  unsigned passes = 1;        // through the pipe
  unsigned access_bytes = 4;  // for each lane
  MatrixWork matrix;          // of this warp
  /// Of a wgmma. WARPGROUP.DEPBAR alone guards its sums, so they are in neither `reads` nor `writes`.
  std::optional<GroupProduct> group_product;
  std::vector<RegisterId> reads, writes;
  std::optional<RegisterId> guard;
  std::array<SourceSlot, kSourceSlots> slots;
  std::optional<std::uint32_t> constant;  // bank << 16 | offset of a constant operand
};

/// What each lane of a memory instruction moves.
unsigned access_bytes(const Instruction& instruction);

/// Whether it is a CCTL that prefetches, demotes or discards the lines at its addresses.
bool is_line_hint(const Instruction& instruction);

/// Throws InputError for a matrix instruction whose shape it cannot read, or a texture instruction whose
/// operands.
Usage usage(const Instruction& instruction);
std::vector<Usage> usages(const std::vector<Instruction>& code);

}  // namespace warpsim::isa
