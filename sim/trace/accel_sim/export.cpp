#include "sim/trace/accel_sim/export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/files.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/trace/accel_sim/header.hpp"
#include "sim/trace/accel_sim/import.hpp"
#include "sim/trace/usual_access.hpp"
#include "sim/trace/warp_cursor.hpp"

namespace warpsim::trace::accel_sim {
namespace {
namespace fs = std::filesystem;

using isa::Opcode;
using Notes = std::set<std::string>;

// Accel-Sim takes everything between these two for shared memory, so the local window must be the upper.
constexpr std::uint64_t kSharedBase = 0x7fff'0000'0000, kLocalBase = kSharedBase + kWindowBytes;

constexpr unsigned kExportedArchitecture = 80;

// What Accel-Sim's table for sm_80 lacks, and what in it uses the same unit.
constexpr std::pair<Opcode, Opcode> kStandIns[] = {
    {Opcode::VIADD, Opcode::IADD3},       {Opcode::VIMNMX, Opcode::IMNMX},
    {Opcode::VIMNMX3, Opcode::IMNMX},     {Opcode::VIADDMNMX, Opcode::IMNMX},
    {Opcode::QMMA, Opcode::IMMA},         {Opcode::REDG, Opcode::RED},
    {Opcode::STSM, Opcode::STS},          {Opcode::ELECT, Opcode::VOTE},
    {Opcode::FENCE, Opcode::NOP},         {Opcode::CGAERRBAR, Opcode::NOP},
    {Opcode::ENDCOLLECTIVE, Opcode::NOP}, {Opcode::ACQBULK, Opcode::NOP},
    {Opcode::PREEXIT, Opcode::NOP},       {Opcode::USETSHMSZ, Opcode::NOP}};

/// The parts of an instruction's lines that never change.
struct LineForm {
  std::string pc, middle, immediate;
  Opcode opcode;
  bool has_addresses;
  std::string refusal;  // if it ever runs
};

std::string opcode_text(const isa::Instruction& instruction, const isa::Usage& usage) {
  const auto* stand_in = std::ranges::find(kStandIns, instruction.opcode, &std::pair<Opcode, Opcode>::first);
  std::string text(isa::info(stand_in == std::end(kStandIns) ? instruction.opcode : stand_in->second).name);
  if (instruction.opcode == Opcode::STSM) return text + ".128";
  // Accel-Sim reads a size from modifiers such as U8 and 64 only.
  for (const std::string& modifier : instruction.modifiers) {
    const bool is_access = usage.access != isa::AccessKind::None;
    text +=
        '.' + (is_access && (modifier == "S8" || modifier == "S16") ? 'U' + modifier.substr(1) : modifier);
    if (is_access && (modifier == "F64" || modifier == "S64")) text += ".64";
  }
  return text;
}

LineForm line_form(const isa::Instruction& instruction, std::size_t pc) {
  const isa::Usage usage = isa::usage(instruction);
  const isa::OpcodeInfo& row = isa::info(instruction.opcode);
  std::string result = "0";
  std::vector<std::string> sources;
  std::int64_t immediate = 0;
  bool is_result = row.results == isa::Results::Register || row.results == isa::Results::Vote;
  for (const isa::Operand& operand : instruction.operands) {
    if (operand.is_predicate()) continue;
    const bool is_register = operand.kind == isa::OperandKind::Register;
    if (std::exchange(is_result, false) && is_register) {
      result = fmt::format("1 R{}", operand.index);
    } else if (is_register || operand.kind == isa::OperandKind::Address ||
               (operand.kind == isa::OperandKind::Constant && operand.index != isa::kRZ)) {
      if (sources.size() < 4) sources.push_back(fmt::format(" R{}", operand.index));
    }
    if (operand.kind == isa::OperandKind::Integer) immediate = operand.value;
  }
  const bool has_addresses = usage.access != isa::AccessKind::None && instruction.opcode != Opcode::LDC;
  LineForm form{fmt::format("{:04x} ", pc * isa::kInstructionBytes),
                fmt::format(" {} {} {}{} {}", result, opcode_text(instruction, usage), sources.size(),
                            fmt::join(sources, ""), has_addresses ? usage.access_bytes : 0),
                fmt::format(" {} \n", static_cast<std::int32_t>(immediate)), instruction.opcode,
                has_addresses};
  if (const auto feature = isa::required_feature(instruction)) form.refusal = isa::name(*feature);
  if (instruction.opcode == Opcode::SYNCS || instruction.opcode == Opcode::ARRIVES)
    form.refusal = "mbarriers";
  if (row.pipe == isa::Pipe::Texture) form.refusal = "textures or surfaces";
  return form;
}

class KernelExporter {
 public:
  KernelExporter(const TraceReader& trace, std::size_t command, OutputFile& file, Notes& notes)
      : command_(trace.commands()[command]),
        kernel_(trace.kernels()[command_.launch.kernel]),
        steps_(trace.open_launch(command)),
        file_(file),
        notes_(notes) {
    for (const isa::Instruction& instruction : parse_code(kernel_)) {
      forms_.push_back(line_form(instruction, forms_.size()));
      if (instruction.opcode == Opcode::BAR && (instruction.has("ARV") || instruction.operands.size() > 1))
        notes_.insert("Accel-Sim takes named barriers as barriers of the whole block");
    }
    last_exit_ = line_form({.opcode = Opcode::EXIT}, forms_.size());
  }

  void write(unsigned id) {
    const Launch& launch = command_.launch;
    if (launch.cluster.count() > 1) refuse("thread block clusters");
    Header header{.kernel = {.symbol = kernel_.symbol.empty() ? kernel_.name : kernel_.symbol,
                             .architecture = kExportedArchitecture,
                             .registers = kernel_.registers,
                             .static_shared_bytes = kernel_.static_shared_bytes},
                  .launch = launch,
                  .stream = command_.stream,
                  .shared_base = kSharedBase,
                  .local_base = kLocalBase,
                  .tracer = std::string(kOurTracer)};
    std::ranges::replace_if(
        header.kernel.symbol, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    if (kernel_.architecture != kExportedArchitecture)
      notes_.insert(fmt::format("code for sm_{} is written as sm_{}, which every Accel-Sim reads",
                                kernel_.architecture, kExportedArchitecture));
    text_ = header_text(header, id);
    for (std::uint32_t block = 0; block < launch.grid.count(); ++block) {
      const Dim3 at = launch.grid.position(block);
      text_ += fmt::format("#BEGIN_TB\n\nthread block = {},{},{}\n", at.x, at.y, at.z);
      for (unsigned warp = 0; warp < launch.warps_per_block(); ++warp) write_warp(block, warp);
      text_ += "\n#END_TB\n\n";
    }
    file_.write(text_);
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw InputError("kernel {} uses {}, which the exported form of Accel-Sim's traces cannot hold",
                     kernel_.name, what);
  }

  void write_warp(std::uint32_t block, unsigned warp) {
    // Accel-Sim crashes unless an EXIT ends every lane, which a typed trace need not have.
    std::uint64_t count = 0;
    LaneMask left = command_.launch.lanes_of(warp);
    for (cursor_.open(*steps_, block, warp); cursor_.advance(); ++count) {
      cursor_.read(detail_);
      if (forms_[cursor_.pc()].opcode == Opcode::EXIT) left &= ~detail_.executed;
    }
    text_ += fmt::format("\nwarp = {}\ninsts = {}\n", warp, count + (left != 0 ? 1 : 0));
    for (cursor_.open(*steps_, block, warp); cursor_.advance();) {
      cursor_.read(detail_);
      const LineForm& form = forms_[cursor_.pc()];
      if (!form.refusal.empty()) refuse(form.refusal);
      if (!std::ranges::all_of(cursor_.sync_events(), &SyncEvent::is_signal))
        notes_.insert("where a warp waited for another, Accel-Sim gets one access and does not wait");
      write_line(form, form.has_addresses ? gather_addresses(form) : detail_.executed);
    }
    if (left != 0) write_line(last_exit_, left);
  }

  LaneMask gather_addresses(const LineForm& form) {
    const bool is_generic = has_generic_address(form.opcode);
    LaneMask lanes = 0;
    for (const AccessView& access : detail_.accesses()) {
      if (form.opcode == Opcode::LDGSTS && access.space != Space::Global) continue;
      const std::uint64_t base = !is_generic || access.space == Space::Global ? 0
                                 : access.space == Space::Shared              ? kSharedBase
                                                                              : kLocalBase;
      for (const unsigned lane : SetBits(access.shape->lanes)) addresses_[lane] = base + access.address(lane);
      lanes |= access.shape->lanes;
    }
    if (form.opcode != Opcode::LDSM || lanes == 0) return lanes;
    // Every lane takes part, though only some name a row.
    for (const unsigned lane : SetBits(detail_.executed & ~lanes))
      addresses_[lane] = addresses_[std::countr_zero(lanes)];
    return detail_.executed;
  }

  void write_line(const LineForm& form, LaneMask mask) {
    text_ += form.pc;
    for (int shift = 28; shift >= 0; shift -= 4) text_ += "0123456789abcdef"[mask >> shift & 15];
    text_ += form.middle;
    if (form.has_addresses) write_addresses(mask);
    text_ += form.immediate;
    if (text_.size() < 1 << 16) return;
    throw_if_interrupted();
    file_.write(text_);
    text_.clear();
  }

  void write_addresses(LaneMask mask) {
    if (mask == 0) {
      text_ += " 1 0x0 0";
      return;
    }
    const unsigned first = std::countr_zero(mask);
    std::array<std::int64_t, isa::kWarpSize> steps{};
    std::size_t count = 0;
    std::uint64_t previous = addresses_[first];
    for (const unsigned lane : SetBits(mask & (mask - 1))) {
      steps[count++] =
          static_cast<std::int64_t>(addresses_[lane] - std::exchange(previous, addresses_[lane]));
    }
    const bool has_stride = count > 0 && mask >> first == bit(count + 1) - 1 &&
                            std::in_range<std::int32_t>(steps[0]) &&
                            std::equal(steps.begin() + 1, steps.begin() + count, steps.begin());
    text_ += fmt::format(" {} {:#x}", has_stride ? 1 : 2, addresses_[first]);
    for (const std::int64_t step : std::span(steps).first(has_stride ? 1 : count)) {
      text_ += ' ';
      text_ += fmt::format_int(step).c_str();
    }
  }

  const Command& command_;
  const Kernel& kernel_;
  std::unique_ptr<LaunchTrace> steps_;
  OutputFile& file_;
  Notes& notes_;
  std::vector<LineForm> forms_;
  LineForm last_exit_;
  WarpCursor cursor_;
  StepDetail detail_;
  LaneAddresses addresses_{};
  std::string text_;
};

// Traces from a GPU cannot be made again at will, so only an earlier export is replaced.
std::vector<fs::path> earlier_export(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  if (!fs::is_directory(folder))
    throw InputError("{} is not a folder, which Accel-Sim's traces need", folder.string());
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const std::string name = file.filename().string();
    if (!name.starts_with("kernel") || name.find(".trace") == std::string::npos) continue;
    if (!name.ends_with(".traceg") || read_header(file).tracer != kOurTracer)
      throw InputError("{} holds traces that warpsim did not write; choose another folder", folder.string());
    files.push_back(file);
  }
  if (files.empty() && fs::exists(folder / kListName))
    throw InputError("{} holds a {} that warpsim did not write; choose another folder", folder.string(),
                     kListName);
  return files;
}

}  // namespace

Notes export_trace(const TraceReader& trace, const fs::path& folder) {
  const std::vector<fs::path> earlier = earlier_export(folder);
  // On the same file system, so that whole files can be moved into place.
  const TemporaryDirectory staging(
      fs::exists(folder) ? folder : fs::absolute(folder / "").parent_path().parent_path());
  Notes notes;
  std::string list;
  std::vector<std::string> names;
  for (std::size_t number = 0; number < trace.commands().size(); ++number) {
    const Command& command = trace.commands()[number];
    if (command.is_child())
      throw InputError("launch {} launches from the device, which Accel-Sim's traces cannot hold",
                       trace.launch_number(number));
    if (command.kind == CommandKind::CopyToDevice)
      list += fmt::format("MemcpyHtoD,{:#018x},{}\n", command.destination, command.bytes);
    if (command.kind != CommandKind::Launch) continue;
    names.push_back(fmt::format("kernel-{}.traceg", trace.launch_number(number)));
    list += names.back() + '\n';
    OutputFile file(staging.path() / names.back());
    KernelExporter(trace, number, file, notes).write(trace.launch_number(number));
    file.commit();
  }
  write_file(staging.path() / names.emplace_back(kListName), list);

  fs::create_directory(folder);
  // The list goes first and comes last, so that a kill never leaves one with a mix of files.
  fs::remove(folder / kListName);
  for (const fs::path& file : earlier) fs::remove(file);
  for (const std::string& name : names) fs::rename(staging.path() / name, folder / name);
  return notes;
}

}  // namespace warpsim::trace::accel_sim
