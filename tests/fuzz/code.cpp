// Machine code: cubins, nvdisasm's text and single instructions, as far as the emulator's decoder.
#include <set>

#include "sim/emulator/code.hpp"
#include "sim/emulator/device.hpp"
#include "sim/isa/usage.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"
#include "sim/trace/reader.hpp"
#include "tests/fuzz/readers.hpp"
#include "tools/tracing/toolkit.hpp"
#include "tools/tracing/tracer.hpp"

namespace warpsim::fuzz {
namespace {
namespace fs = std::filesystem;

/// One of each form in the lessons' kernels.
std::vector<Sample> instructions() {
  std::map<std::string, std::string> by_form;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(source_path("lessons/traces")), {})) {
    const trace::TraceReader trace(file);
    for (const trace::Kernel& kernel : trace.kernels()) {
      for (const trace::CodeLine& line : kernel.code) {
        if (!line.sass.starts_with('@')) by_form.emplace(line.sass.substr(0, line.sass.find(' ')), line.sass);
      }
    }
  }
  std::vector<Sample> samples;
  for (const auto& [form, sass] : by_form) {
    // A jump would leave a kernel of one line.
    if (isa::info(isa::parse_instruction(sass).opcode).pipe != isa::Pipe::Branch)
      samples.push_back({{"sass", sass}});
  }
  return samples;
}

void decode_instruction(const fs::path& folder) {
  emulator::Code code;
  code.kernel.code = {{contents(folder / "sass")}};
  isa::usage(isa::parse_instruction(code.kernel.code[0].sass));
  emulator::decode(code, {{}});
}

#ifdef WARPSIM_CAN_TRACE
/// A module with variables, calls and function pointers, and what nvdisasm makes of it.
struct Module {
  TemporaryDirectory folder;
  fs::path cubin = folder.path() / "cubin", listing = folder.path() / "listing";

  Module() {
    tracing::compile({source_path("tests/emulator/kernels/linking.cu")}, 90, {"-cubin", "-w", "-arch=sm_90"},
                     cubin);
    run_process({tracing::find_tool("nvdisasm"), "--print-code", "--print-line-info-inline", cubin},
                {.redirect = listing});
  }
};

const Module& module() {
  // Never destroyed, or each child process would remove the folder.
  static const Module* const module = new Module;
  return *module;
}

/// A script that prints `listing` stands in for nvdisasm, which takes long to start.
void decode_module(const fs::path& cubin, const fs::path& listing, const fs::path& folder) {
  fs::create_symlink(listing, folder / "nvdisasm.txt");
  write_file(folder / "nvdisasm", "#!/bin/sh\nexec cat \"$0.txt\"\n");
  fs::permissions(folder / "nvdisasm", fs::perms::owner_all);
  emulator::Device device({.nvdisasm = folder / "nvdisasm"});
  const emulator::ModuleId id = device.load_module(cubin);
  for (const std::string& symbol : device.kernel_symbols(id)) {
    if (const auto function = device.find_function(id, symbol)) device.kernel(*function);
  }
}
#endif

}  // namespace

std::vector<Reader> code_readers() {
  return {
      {"instruction", instructions, decode_instruction},
#ifdef WARPSIM_CAN_TRACE
      {"cubin", [] { return std::vector<Sample>{{{"cubin", contents(module().cubin)}}}; },
       [](const fs::path& folder) { decode_module(folder / "cubin", module().listing, folder); }},
      {"nvdisasm", [] { return std::vector<Sample>{{{"listing", contents(module().listing)}}}; },
       [](const fs::path& folder) { decode_module(module().cubin, folder / "listing", folder); }},
#endif
  };
}

}  // namespace warpsim::fuzz
