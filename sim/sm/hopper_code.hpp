// The static side of the instructions for TMA, wgmma and clusters.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "sim/sm/kernel_code.hpp"

namespace warpsim::sm {

/// By isa::MatrixRate: the multiply-adds of one Tensor Core in a cycle of mma.sync.
inline std::array<unsigned, 5> matrix_rates(const config::TensorPipe& tensor) {
  return {tensor.fp16, tensor.fp16_to_fp32, tensor.tf32, tensor.int8, tensor.fp64};
}

/// Throws InputError for the first instruction that needs a unit which the config lacks.
void require_units(const trace::Kernel& kernel, std::span<const isa::Instruction> code,
                   const config::Config& config);

std::optional<Action> hopper_action(const isa::Instruction& instruction);

/// Completes `decoded` if its action is one of those.
void decode_hopper(const isa::Instruction& instruction, const isa::Usage& usage, const config::Sm& sm,
                   DecodedInstruction& decoded);

}  // namespace warpsim::sm
