#include <algorithm>

#include "sim/isa/architectures.hpp"
#include "sim/isa/dependence.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::isa {

Pace PipeSpeeds::pace(const Usage& usage) const {
  Pace pace = pipes[static_cast<unsigned>(usage.pipe)];
  pace.interval *= usage.passes;
  if (usage.pipe != Pipe::Tensor) return pace;

  const auto rate = static_cast<unsigned>(usage.matrix.rate);
  pace.interval = divide_up(usage.matrix.multiplies, matrix_multiplies[rate]);
  if (usage.matrix.rate == MatrixRate::Fp64) {
    // The result follows the last multiplication by as much as that of m16n8k16 in FP16 does on Hopper.
    pace.latency = pace.interval + pace.latency * 3 / 4;
    pace.interval = std::max(pace.interval, divide_up(least_fp64_multiplies, matrix_multiplies[rate]));
    return pace;
  }

  // The pipe's latency is that of m16n8k16 in FP16, and half that work takes two thirds of it.
  constexpr std::array<unsigned, 4> kFullSize{2048, 2048, 1024, 4096};
  if (usage.matrix.multiplies < kFullSize[rate]) {
    // Small shapes cannot fill a wide pipe: on Hopper they too take two thirds as long.
    pace.interval = std::max(pace.interval, std::min(4U, kFullSize[rate] * 3 / 4 / matrix_multiplies[rate]));
    pace.latency = divide_up(pace.latency * 2, 3);
  }
  // A fast pipe waits for a sparse MMA's longer B: 4 cycles become 6, and 6 become 8.
  if (usage.matrix.sparse) pace.interval = std::max(pace.interval, std::min(8U, pace.interval * 3 / 2));
  return pace;
}

// Read off ptxas 13.0's stall counts between dependent and between independent instructions.
PipeSpeeds assumed_speeds(unsigned architecture) {
  const AssumedRates& rates = isa::architecture(architecture).assumed;
  PipeSpeeds speeds;
  speeds[Pipe::Fp32] = {4, rates.fp32_interval};
  speeds[Pipe::Multiply] = speeds[Pipe::Integer] = speeds[Pipe::Uniform] = {4, 2};
  speeds[Pipe::Fp16] = speeds[Pipe::Fp16Matrix] = {4, 2};
  speeds[Pipe::Fp64] = {8, rates.fp64_interval};
  speeds[Pipe::Tensor].latency = 24;
  speeds.matrix_multiplies = rates.mma_multiplies;
  speeds.least_fp64_multiplies = rates.least_fp64_mma_multiplies;
  return speeds;
}

}  // namespace warpsim::isa
