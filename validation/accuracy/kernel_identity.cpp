#include "validation/accuracy/kernel_identity.hpp"

#include <mutex>

#include "sim/emulator/device.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"
#include "tools/tracing/toolkit.hpp"
#include "validation/accuracy/work_folder.hpp"

namespace warpsim::validation {
namespace fs = std::filesystem;

void identify_kernels(const fs::path& executable, std::vector<MeasuredKernel>& kernels) {
  const TemporaryDirectory cubins;
  const ProcessResult result =
      run_process({tracing::find_tool("cuobjdump"), "-xelf", "all", fs::absolute(executable)},
                  {.directory = cubins.path(), .capture_output = true, .capture_errors = true});
  if (!result.succeeded()) throw InputError("cuobjdump {}{}", result.ending(), last_words(result.errors));

  // A device maps memory at fixed addresses, so a process can hold only one at a time.
  static std::mutex only_device;
  const std::lock_guard lock(only_device);
  emulator::Device device({.nvdisasm = tracing::find_tool("nvdisasm")});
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

}  // namespace warpsim::validation
