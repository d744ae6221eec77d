#include <algorithm>
#include <cmath>

#include "sim/sm/block.hpp"
#include "sim/sm/decode/steps.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::sm {
namespace {

void decode_mma(const isa::GroupProduct& mma, const isa::MatrixWork& work, const config::Sm& sm,
                DecodedInstruction& decoded) {
  decoded.throttle = metrics::Stall::MioThrottle;
  decoded.wgmma.commits = mma.commits;
  decoded.interval = decoded.latency = 0;
  if (mma.empty) return;
  const config::TensorPipe& tensor = sm.pipes.tensor;
  const double rate = sm.wgmma.speed * matrix_rates(tensor)[static_cast<unsigned>(work.rate)] * tensor.count;
  decoded.wgmma.tensor_cycles =
      static_cast<std::uint16_t>(std::min(std::ceil(Warpgroup::kWarps * work.multiplies / rate), 65535.0));
  decoded.interval = std::max<std::uint16_t>(decoded.wgmma.tensor_cycles, sm.wgmma.interval);
  const unsigned wavefront_bytes = sm.shared.banks * memory::kWordBytes;
  decoded.argument = divide_up(mma.a_bytes() + mma.b_bytes(), wavefront_bytes);
  // The arithmetic starts once A has been read, and B streams through it.
  decoded.latency =
      saturated<std::uint16_t>(divide_up(mma.a_bytes(), wavefront_bytes) + decoded.wgmma.tensor_cycles);
  decoded.wgmma.accumulator_reads =
      static_cast<std::uint8_t>(divide_up(mma.sum_registers(), sm.registers.banks));
}

}  // namespace

void decode_wgmma(const isa::Instruction& instruction, const isa::Usage& usage, const config::Sm& sm,
                  DecodedInstruction& decoded) {
  if (usage.group_product) decode_mma(*usage.group_product, usage.matrix, sm, decoded);
  if (decoded.action == Action::WgmmaWait && !instruction.operands.empty())
    decoded.argument = static_cast<std::uint32_t>(instruction.operands.back().value);
}

}  // namespace warpsim::sm
