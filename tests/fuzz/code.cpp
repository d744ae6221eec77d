// What feeds the emulator: single instructions, cubins, nvdisasm's text and captures.
#include <cstdlib>
#include <set>

#include "frontend/capturing/trace_capture.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "frontend/tracing/tracer.hpp"
#include "sim/capture/capture.hpp"
#include "sim/emulator/code.hpp"
#include "sim/emulator/device.hpp"
#include "sim/isa/usage.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/files.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/reader.hpp"
#include "tests/fuzz/readers.hpp"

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
std::string disassemble(const std::string& cubin) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "cubin", cubin);
  return run_process({tracing::find_tool("nvdisasm"), "--print-code", "--print-line-info-inline",
                      folder.path() / "cubin"},
                     {.capture_output = true})
      .output;
}

/// Writes a script that prints `listing`, in place of nvdisasm, which takes long to start.
fs::path quick_nvdisasm(const fs::path& folder, const std::string& listing) {
  fs::create_directories(folder);
  write_file(folder / "nvdisasm.txt", listing);
  write_file(folder / "nvdisasm", "#!/bin/sh\nexec cat \"$0.txt\"\n");
  fs::permissions(folder / "nvdisasm", fs::perms::owner_all);
  return folder / "nvdisasm";
}

/// A cubin with variables, calls and function pointers, and its listing.
std::vector<Sample> modules() {
  const TemporaryDirectory folder;
  tracing::compile({source_path("tests/emulator/kernels/linking.cu")}, 90, {"-cubin", "-w", "-arch=sm_90"},
                   folder.path() / "cubin");
  const std::string cubin = contents(folder.path() / "cubin");
  return {{{"cubin", cubin}, {"listing", disassemble(cubin)}}};
}

void decode_module(const fs::path& folder) {
  emulator::Device device({.nvdisasm = quick_nvdisasm(folder, contents(folder / "listing"))});
  const emulator::ModuleId id = device.load_module(folder / "cubin");
  for (const std::string& symbol : device.kernel_symbols(id)) {
    if (const auto function = device.find_function(id, symbol)) device.kernel(*function);
  }
}

const fs::path kCapture = source_path("tests/fixtures/capture-v2");

/// The journal's records are damaged without their checksums, which they then get anew.
std::vector<Sample> captures() {
  Sample sample = files_of(kCapture);
  const std::string sealed = std::exchange(sample["launches"], "");
  for (const std::string_view line : split(sealed, "\n"))
    sample["launches"] += fmt::format("{}\n", line.substr(line.find(' ') + 1));
  return {sample};
}

std::string listing_of_capture() {
  const capture::Capture whole(kCapture);
  std::set<std::string> cubins;
  for (const capture::Launch& launch : whole.journal.launches) cubins.insert(whole.cubin(launch).image());
  std::string listing;
  for (const std::string& cubin : cubins) listing += disassemble(cubin);
  return listing;
}

void emulate_capture(const fs::path& folder) {
  static const std::string listing = listing_of_capture();
  const std::string records = contents(folder / "launches");
  std::string sealed;
  for (const std::string_view line : split(records, "\n"))
    sealed += fmt::format("{:016x} {}\n", checksum(line), line);
  write_file(folder / "launches", sealed);

  // This reader comes last, so no other needs the real tools.
  setenv(installation::kPrefixVariable, folder.c_str(), 1);
  quick_nvdisasm(installation::library("tools/nvidia/cu13/bin"), listing);
  capturing::trace_capture(folder, folder / "trace");
}
#endif

}  // namespace

std::vector<Reader> code_readers() {
  return {
      {"instruction", instructions, decode_instruction},
#ifdef WARPSIM_CAN_TRACE
      {"cubin", modules, decode_module},
      {"capture", captures, emulate_capture},
#endif
  };
}

}  // namespace warpsim::fuzz
