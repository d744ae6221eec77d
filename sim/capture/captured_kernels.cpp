#include "sim/capture/captured_kernels.hpp"

#include "sim/trace/encoding.hpp"

namespace warpsim::capture {

ModuleKey module_key(const Launch& launch) {
  ModuleKey key{launch.cubin, {}};
  for (const Variable& variable : launch.variables) key.second[variable.symbol] = variable.address;
  return key;
}

CapturedKernels::CapturedKernels(const trace::Target& card, std::filesystem::path nvdisasm, unsigned threads)
    : device({.sm_count = card.sm_count,
              .nvdisasm = std::move(nvdisasm),
              .print = [](std::string_view) {},
              .threads = threads,
              .host_sees_variables = false}) {}

emulator::FunctionId CapturedKernels::load(const Launch& launch, const std::function<isa::Cubin()>& cubin) {
  const ModuleKey key = module_key(launch);
  auto module = modules_.find(key);
  if (module == modules_.end()) module = modules_.emplace(key, device.load_module(cubin(), key.second)).first;
  const auto function = device.find_function(module->second, launch.symbol);
  if (!function) throw InputError("its cubin has no kernel {}", launch.symbol);
  return *function;
}

void CapturedKernels::run(emulator::FunctionId function, const std::function<void()>& emulate) {
  try {
    emulate();
  } catch (const ProgramError& fault) {
    for (const isa::Instruction& instruction : trace::parse_code(device.kernel(function))) {
      if (isa::info(instruction.opcode).pipe == isa::Pipe::Texture)
        throw InputError("it uses textures or surfaces, which a capture does not record");
    }
    throw InputError("it fails in the emulator: {}", fault.what());
  }
}

}  // namespace warpsim::capture
