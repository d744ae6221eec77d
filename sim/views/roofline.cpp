#include "sim/views/roofline.hpp"

#include <algorithm>

#include "sim/isa/usage.hpp"

namespace warpsim::views {
namespace {

using isa::Opcode;

// For each warp. The zeros that a sparse product skips do not count.
double matrix_multiplies(const isa::Instruction& instruction) {
  const isa::Usage usage = isa::usage(instruction);
  if (const auto& product = usage.group_product) {
    const unsigned stored_k = product->sparse ? product->k / 2 : product->k;
    return product->empty ? 0 : product->m / 4.0 * product->n * stored_k;
  }
  return usage.matrix.multiplies * (instruction.opcode == Opcode::QMMA ? 2.0 : 1.0);
}

}  // namespace

std::vector<Arithmetic> arithmetic(const Run& run, const metrics::KernelResult& kernel) {
  const config::Sm& sm = run.config.sm;
  const auto metric = [&](std::string_view name) { return kernel.metrics.find(name)->second; };
  const double hertz = metric("gpc__cycles_elapsed.avg.per_second"), sm_cycles = hertz * sm.count;
  // sm_80 and sm_90 have a second pipe for FP16.
  const unsigned fp16_pipes = run.config.architecture % 10 == 0 ? 2 : 1;
  Arithmetic fp32{"FP32", 0, 2 * sm.pipes.fp32.lanes * sm_cycles};
  Arithmetic fp16{"FP16", 0, 4 * sm.pipes.fp16.lanes * fp16_pipes * sm_cycles};
  Arithmetic fp64{"FP64", 0, 2 * sm.pipes.fp64.lanes * sm_cycles};
  Arithmetic tensor{"Tensor Cores"};

  const std::vector<trace::CodeLine>& code = run.launched(kernel).kernel.code;
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    const auto lanes = static_cast<double>(kernel.instructions[pc].executed_lanes);
    if (lanes == 0) continue;
    const isa::Instruction instruction = isa::parse_instruction(code[pc].sass);
    switch (instruction.opcode) {
      case Opcode::FADD:
      case Opcode::FMUL: fp32.operations += lanes; break;
      case Opcode::FFMA: fp32.operations += 2 * lanes; break;
      case Opcode::HADD2:
      case Opcode::HMUL2:
        fp16.operations += instruction.has("F32") ? 0 : 2 * lanes;
        break;  // or a conversion
      case Opcode::HFMA2: {
        // The compiler also loads constants with it, as -RZ * RZ + constant.
        const bool moves = instruction.operands.size() > 1 && instruction.operands[1].index == isa::kRZ;
        fp16.operations += moves ? 0 : 4 * lanes;
        break;
      }
      case Opcode::DADD:
      case Opcode::DMUL: fp64.operations += lanes; break;
      case Opcode::DFMA: fp64.operations += 2 * lanes; break;
      default:
        if (isa::info(instruction.opcode).pipe == isa::Pipe::Tensor)
          tensor.operations += 2 * matrix_multiplies(instruction) * lanes / isa::kWarpSize;
    }
  }
  if (tensor.operations > 0) {
    // Their rate depends on the type and the instruction, so the roof is this kernel's mix with no pause.
    const double busy = metric("sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active") / 100;
    tensor.peak = tensor.operations * hertz / (busy * metric("sm__cycles_active.avg"));
  }

  std::vector kinds{fp32, fp16, fp64, tensor};
  std::ranges::stable_sort(kinds, std::greater{}, &Arithmetic::operations);
  const double least = kinds.front().operations / 100;
  std::erase_if(kinds, [&](const Arithmetic& kind) { return kind.operations <= least; });
  if (!kinds.empty()) return kinds;
  return {{"Any instruction", metric("smsp__thread_inst_executed.sum"),
           isa::kWarpSize * sm.scheduler.count * sm_cycles}};
}

}  // namespace warpsim::views
