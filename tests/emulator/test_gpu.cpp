#include "tests/emulator/test_gpu.hpp"

#include <stdexcept>

#include "frontend/tracing/toolkit.hpp"
#include "sim/support/error.hpp"

namespace warpsim::test {

TestGpu::TestGpu(const std::string& cubin, emulator::DeviceOptions options)
    : cubin_(WARPSIM_BINARY_DIR "/tests/emulator/cubins/" + cubin + ".cubin"),
      device_(completed(std::move(options))),
      module_(device_.load_module(cubin_)) {}

emulator::DeviceOptions TestGpu::completed(emulator::DeviceOptions options) {
  options.nvdisasm = tracing::find_tool("nvdisasm");
  options.print = [this](std::string_view text) { printed_ += text; };
  options.warn = [this](std::string_view text) { warnings_.emplace_back(text); };
  return options;
}

void TestGpu::run(const std::string& kernel, const Shape& shape, const std::vector<std::uint64_t>& arguments,
                  const std::filesystem::path& trace) {
  const auto function = device_.find_function(module_, kernel);
  if (!function) throw std::logic_error("the cubin has no kernel " + kernel);
  std::vector<std::byte> parameters;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const emulator::Parameter parameter = device_.info(*function).parameters.at(i);
    parameters.resize(parameter.offset + parameter.size);
    std::memcpy(&parameters[parameter.offset], &arguments[i], parameter.size);
  }
  const trace::Launch launch{.grid = {shape.blocks},
                             .block = {shape.threads},
                             .dynamic_shared_bytes = shape.shared_bytes,
                             .cooperative = shape.cooperative};
  if (trace.empty()) {
    device_.run(*function, launch, parameters, shape.resident_blocks, nullptr);
    return;
  }
  trace::TraceWriter writer(trace, {});
  writer.add_kernel(device_.kernel(*function));
  writer.add_command({.launch = launch});
  device_.run(*function, launch, parameters, shape.resident_blocks, &writer);
  writer.finish();
}

std::string TestGpu::failure(const std::string& kernel, const Shape& shape,
                             const std::vector<std::uint64_t>& arguments) {
  try {
    run(kernel, shape, arguments);
  } catch (const ProgramError& error) {
    return error.what();
  }
  return "no fault";
}

}  // namespace warpsim::test
