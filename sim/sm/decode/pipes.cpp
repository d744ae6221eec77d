#include <algorithm>
#include <cmath>

#include "sim/sm/decode/steps.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::sm {
namespace {

using isa::Opcode;
using isa::Pipe;
using metrics::PipeGroup;

struct PipeModel {
  unsigned lanes, latency, queue;
  PipeGroup group;
};

PipeModel model_of(Pipe pipe, const config::Sm& sm) {
  const config::Pipes& pipes = sm.pipes;
  const auto of = [](const config::Pipe& one, PipeGroup group) {
    return PipeModel{one.lanes, one.latency, one.queue, group};
  };
  const unsigned every_cycle = isa::kWarpSize * sm.scheduler.count;
  switch (pipe) {
    case Pipe::Fp32: return of(pipes.fp32, PipeGroup::Fma);
    case Pipe::Multiply: return of(pipes.multiply, PipeGroup::Fma);
    case Pipe::Integer: return of(pipes.integer, PipeGroup::Alu);
    case Pipe::Fp16:
    case Pipe::Fp16Matrix: return of(pipes.fp16, PipeGroup::Fp16);
    case Pipe::Fp64: return of(pipes.fp64, PipeGroup::Fp64);
    case Pipe::Special: return of(pipes.special, PipeGroup::Xu);
    case Pipe::Uniform: return of(pipes.uniform, PipeGroup::Uniform);
    case Pipe::Branch: return of(pipes.branch, PipeGroup::Cbu);
    case Pipe::Control: return of(pipes.control, PipeGroup::Adu);
    case Pipe::Constant:
      return {pipes.control.lanes, sm.constant.latency, pipes.control.queue, PipeGroup::Adu};
    case Pipe::Tensor: return {every_cycle, pipes.tensor.latency, pipes.tensor.queue, PipeGroup::Tensor};
    case Pipe::LoadStore: return {every_cycle, 0, 0, PipeGroup::Lsu};
    case Pipe::Texture: return {every_cycle, 0, 0, PipeGroup::Tex};
    case Pipe::None: break;
  }
  return {every_cycle, 1, 0, PipeGroup::None};
}

bool is_shared(Pipe pipe, const config::Sm& sm) {
  if (pipe == Pipe::Tensor) return sm.pipes.tensor.count < sm.scheduler.count;
  return pipe == Pipe::Control || pipe == Pipe::Constant || model_of(pipe, sm).lanes < sm.scheduler.count;
}

/// The pipe that an instruction keeps others out of.
Pipe occupied_pipe(const isa::Usage& usage) {
  if (usage.pipe == Pipe::Constant) return Pipe::Control;
  return usage.pipe == Pipe::Tensor && usage.matrix.rate == isa::MatrixRate::Fp64 ? Pipe::Fp64 : usage.pipe;
}

// What an instruction takes from others besides its own pipe.
void decode_sharing(const isa::Usage& usage, const isa::PipeSpeeds& speeds, const config::Sm& sm,
                    DecodedInstruction& decoded) {
  const auto narrow = saturated<std::uint8_t>;
  if (usage.pipe == Pipe::Multiply) {
    // It runs on FP32 lanes, and on all of them where the two pipes are as wide.
    decoded.fp32_cycles =
        narrow(std::min<unsigned>(decoded.interval, speeds.pace({.pipe = Pipe::Fp32}).interval));
    // The second pass of a wide multiplication holds up the whole sub-core.
    decoded.dispatch_time = narrow(decoded.interval - decoded.interval / usage.passes) * kPartsOfCycle;
  } else if (usage.pipe == Pipe::Fp16 && sm.pipes.fp16_on_fp32) {
    decoded.gate = gate_of(Pipe::Multiply);
    decoded.fp32_cycles = narrow(decoded.interval);
  } else if (usage.pipe == Pipe::Special) {
    decoded.dispatch_time = std::lround(sm.pipes.special_dispatch_time * kPartsOfCycle);
  } else if (usage.pipe == Pipe::LoadStore || usage.pipe == Pipe::Texture) {
    const unsigned moved = count_registers(usage.reads) + count_registers(usage.writes);
    decoded.dispatch_time = std::lround(moved * sm.registers.transfer_time * kPartsOfCycle);
  }
}

void decode_branch(const isa::Instruction& instruction, const config::Sm& sm, DecodedInstruction& decoded) {
  constexpr Opcode kStayPut[] = {Opcode::BSSY, Opcode::BREAK, Opcode::BMOV, Opcode::YIELD, Opcode::NANOSLEEP};
  if (std::ranges::count(kStayPut, instruction.opcode) != 0) return;
  decoded.flow = instruction.opcode == Opcode::BSYNC ? ControlFlow::Reconverges : ControlFlow::MayJump;
  const auto is_register = [](const isa::Operand& operand) {
    return operand.kind == isa::OperandKind::Register;
  };
  if (instruction.opcode != Opcode::WARPSYNC && std::ranges::any_of(instruction.operands, is_register)) {
    decoded.flow = ControlFlow::Indirect;
    decoded.latency += sm.indirect_branch_latency;
  }
}

}  // namespace

Pipe pipe_of(const isa::Instruction& instruction, Pipe usual, const config::Pipes& pipes) {
  // Reading a thread's index takes a wavefront of the load/store unit, as Nsight Compute shows.
  if (instruction.opcode == Opcode::S2R && instruction.operands.back().name.starts_with("SR_TID"))
    return Pipe::LoadStore;
  // The few FP64 lanes of a GeForce chip also make its 64-bit conversions.
  if (usual == Pipe::Special && pipes.fp64.lanes < pipes.special.lanes &&
      (instruction.has("F64") || instruction.has("S64") || instruction.has("U64"))) {
    return Pipe::Fp64;
  }
  // A conversion to FP32 has one result, so it takes only half of the FP32 lanes.
  return usual == Pipe::Fp16 && pipes.fp16_on_fp32 && instruction.has("F32") ? Pipe::Multiply : usual;
}

isa::PipeSpeeds speeds_of(const config::Sm& sm) {
  isa::PipeSpeeds speeds;
  for (unsigned number = 0; number < isa::kPipes; ++number) {
    const auto pipe = static_cast<Pipe>(number);
    const PipeModel model = model_of(pipe, sm);
    const unsigned users = is_shared(pipe, sm) ? 1 : sm.scheduler.count;
    speeds[pipe] = {model.latency, divide_up(isa::kWarpSize * users, model.lanes)};
  }
  const config::TensorPipe& tensor = sm.pipes.tensor;
  speeds.matrix_multiplies = matrix_rates(tensor);
  const unsigned tensor_pipes = is_shared(Pipe::Tensor, sm) ? 1 : sm.scheduler.count;
  for (unsigned& rate : speeds.matrix_multiplies) rate = divide_up(rate * tensor.count, tensor_pipes);
  const unsigned fp64 = tensor.fp64 != 0 ? tensor.fp64 * tensor.count : sm.pipes.fp64.lanes;
  speeds.matrix_multiplies[static_cast<unsigned>(isa::MatrixRate::Fp64)] =
      divide_up(fp64, is_shared(Pipe::Fp64, sm) ? 1 : sm.scheduler.count);
  // A Tensor Core wider than the A100's works on 16 rows, of which m8n8k4 fills half.
  if (tensor.fp64 > 16) speeds.least_fp64_multiplies = 16 * 8 * 4;
  return speeds;
}

void decode_pipe(const isa::Instruction& instruction, const isa::Usage& usage, const isa::PipeSpeeds& speeds,
                 const config::Sm& sm, DecodedInstruction& decoded) {
  const Pipe occupied = occupied_pipe(usage);
  const PipeModel model =
      model_of(usage.pipe == Pipe::Tensor && sm.pipes.tensor.fp64 == 0 ? occupied : usage.pipe, sm);
  const isa::Pace pace = speeds.pace(usage);
  const auto narrow = saturated<std::uint16_t>;
  decoded.gate = gate_of(occupied);
  decoded.group = model.group;
  decoded.interval = narrow(pace.interval);
  decoded.latency = narrow(pace.latency);
  decoded.fixed_latency = usage.timing == isa::Timing::Fixed;
  decoded.shared_pipe = is_shared(occupied, sm);
  decoded.queue_cycles = narrow(model.queue * pace.interval * (decoded.shared_pipe ? sm.scheduler.count : 1));
  if (model.group == PipeGroup::Xu || model.group == PipeGroup::Adu)
    decoded.throttle = metrics::Stall::MioThrottle;
  if (usage.pipe == Pipe::Branch) decode_branch(instruction, sm, decoded);
  if (instruction.opcode == Opcode::REDUX) decoded.latency += sm.pipes.redux_latency;
  if (usage.pipe == Pipe::Special && usage.slots[0].count == 2) {
    decoded.interval += sm.pipes.wide_conversion_interval;
    decoded.latency += sm.pipes.wide_conversion_latency;
  }
  decode_sharing(usage, speeds, sm, decoded);
}

}  // namespace warpsim::sm
