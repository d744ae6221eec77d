// The instructions that need one of Hopper's own units.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/isa/instruction.hpp"

namespace warpsim::isa {

enum class Feature : std::uint8_t { Tma, Wgmma, Clusters };

/// The unit without which a GPU cannot run the instruction, if there is one.
std::optional<Feature> required_feature(const Instruction& instruction);
/// "TMA", "wgmma" or "thread block clusters".
std::string_view name(Feature feature);

bool is_group_product(Opcode opcode);
/// UTMALDG, UTMASTG, UTMAREDG and UTMAPF.
bool is_tensor_copy(Opcode opcode);
/// From the modifier .1D to .5D. Throws InputError if there is none.
unsigned tensor_dimensions(const Instruction& instruction);

enum class MatrixInput : std::uint8_t { Fp16, Bf16, Tf32, Fp8, Int8, Bit };

/// One wgmma: D (m x n) = A (m x k) B (k x n) + D. Each of a warpgroup's four warps issues it for 16 rows.
struct GroupProduct {
  static constexpr unsigned m = 64;
  unsigned n = 0, k = 0;  // a sparse A stores half of its k
  MatrixInput input = MatrixInput::Fp16;
  bool half_sums = false;
  bool sparse = false;
  bool a_in_registers = false;
  bool commits = false;  // it closes the group that WARPGROUP.DEPBAR counts
  bool empty = false;    // its result goes to RZ: ptxas writes a commit on its own this way

  unsigned input_bits() const;
  /// In each thread.
  unsigned sum_registers() const { return half_sums ? n / 4 : n / 2; }
  /// What the whole warpgroup reads from shared memory.
  unsigned a_bytes() const { return a_in_registers ? 0 : m * (sparse ? k / 2 : k) * input_bits() / 8; }
  unsigned b_bytes() const { return n * k * input_bits() / 8; }
};

/// Throws InputError for a shape that the hardware does not have.
GroupProduct group_product(const Instruction& instruction);

}  // namespace warpsim::isa
