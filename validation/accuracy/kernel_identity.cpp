#include "validation/accuracy/kernel_identity.hpp"

#include <algorithm>

#include "frontend/tracing/last_words.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "sim/capture/capture.hpp"
#include "sim/emulator/device.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/demangle.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"

namespace warpsim::validation {
namespace fs = std::filesystem;

void identify_kernels(const fs::path& executable, std::vector<MeasuredKernel>& kernels) {
  const TemporaryDirectory cubins;
  const ProcessResult result =
      run_process({tracing::find_tool("cuobjdump"), "-xelf", "all", fs::absolute(executable)},
                  {.directory = cubins.path(), .capture_output = true, .capture_errors = true});
  if (!result.succeeded())
    throw InputError("cuobjdump {}{}", result.ending(), tracing::last_words(result.errors));

  emulator::Device device({.nvdisasm = tracing::find_tool("nvdisasm"), .host_sees_variables = false});
  std::vector<emulator::ModuleId> modules;
  for (const fs::path& cubin : fs::directory_iterator(cubins.path()))
    modules.push_back(device.load_module(cubin));
  const auto decode = [&](const std::string& symbol) -> const trace::Kernel& {
    for (const emulator::ModuleId module : modules) {
      if (const auto function = device.find_function(module, symbol)) return device.kernel(*function);
    }
    throw InputError("it launches {}, whose code is in a library that warpsim cannot see", symbol);
  };

  for (MeasuredKernel& kernel : kernels) {
    const trace::Kernel& code = decode(kernel.name);
    kernel.name = code.name;
    kernel.sass_hash = trace::sass_hash(code);
  }
}

std::vector<std::string> captured_code_hashes(const fs::path& capture) {
  const capture::Capture captured(capture);
  std::vector<std::string> hashes;
  for (const capture::Launch& launch : captured.journal.launches) {
    const isa::Cubin cubin = captured.cubin(launch);
    const std::string& code = cubin.sections()[cubin.find_section(".text." + launch.symbol)].bytes;
    hashes.push_back(fmt::format("{:016x}", checksum(code)));
  }
  return hashes;
}

void identify_captured_kernels(const fs::path& capture, std::vector<MeasuredKernel>& kernels) {
  if (!std::ranges::equal(capture::read_journal(capture).launches, kernels, {}, &capture::Launch::symbol,
                          &MeasuredKernel::name)) {
    throw InputError("it launches other kernels under ncu than when it is captured");
  }
  const std::vector<std::string> hashes = captured_code_hashes(capture);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernels[i].name = demangle(kernels[i].name);
    kernels[i].sass_hash = hashes[i];
  }
}

}  // namespace warpsim::validation
