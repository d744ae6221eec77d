#include "sim/trace/accel_sim/site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/isa/usage.hpp"
#include "sim/support/text.hpp"

namespace warpsim::trace::accel_sim {
namespace {

using isa::Opcode;
using isa::Results;

// Opcodes from before Ampere, under today's opcode that uses the same pipe in the same way.
constexpr std::pair<Opcode, std::string_view> kFormerNames[] = {
    {Opcode::FADD, "FADD32I"},
    {Opcode::FMUL, "FMUL32I RRO"},
    {Opcode::FFMA, "FFMA32I"},
    {Opcode::FSEL, "FCMP"},
    {Opcode::FSWZADD, "FSWZ"},
    {Opcode::HADD2, "HADD2_32I"},
    {Opcode::HMUL2, "HMUL2_32I"},
    {Opcode::HFMA2, "HFMA2_32I"},
    {Opcode::DADD, "DMNMX DSET"},
    {Opcode::IADD3, "IADD IADD32I ISUB ISAD VADD"},
    {Opcode::IMAD, "IMUL IMUL32I IMADSP XMAD"},
    {Opcode::IDP, "IDP4A"},
    {Opcode::IMNMX, "VMNMX"},
    {Opcode::LEA, "ISCADD ISCADD32I"},
    {Opcode::LOP3, "LOP LOP32I"},
    {Opcode::PLOP3, "PSETP CSETP"},
    {Opcode::SHF, "SHL SHR BFE BFI"},
    {Opcode::SEL, "ICMP ISET CSET PSET"},
    {Opcode::MOV, "MOV32I"},
    {Opcode::UMOV, "UF2FP"},
    {Opcode::ULEA, "UCLEA"},
    {Opcode::ULOP3, "ULOP ULOP32I"},
    {Opcode::UPLOP3, "UPSETP"},
    {Opcode::USHF, "USHL USHR"},
    {Opcode::CCTL, "CCTLL"},
    {Opcode::BSSY, "SSY PBK PCNT PRET PEXIT"},
    {Opcode::BSYNC, "SYNC BRK CONT"},
    {Opcode::CALL, "CAL JCAL"},
    {Opcode::BRX, "JMX"},
    {Opcode::BRXU, "JMXU"},
    {Opcode::EXIT, "KILL"},
    {Opcode::NOP, "PMTRIG"},
};

Opcode opcode_named(std::string_view name) {
  // These traces do not say which texels a texture or surface instruction reads.
  const auto known = isa::find_opcode(name);
  if (known && isa::info(*known).pipe != isa::Pipe::Texture) return *known;
  for (const auto& [opcode, names] : kFormerNames) {
    if (std::ranges::count(split(names, " "), name) != 0) return opcode;
  }
  if (name.starts_with("REPLAY_")) {
    throw InputError(
        "{} marks a wait on an mbarrier, which cannot be rebuilt from this trace; give warpsim the program "
        "itself",
        name);
  }
  throw InputError("the instruction '{:.40}' is not supported", name);
}

isa::Instruction read_form(std::string_view word) {
  const std::string form = to_upper(word);
  const auto parts = split(form, ".");
  if (parts.empty()) throw InputError("the opcode is missing");
  isa::Instruction instruction{.opcode = opcode_named(parts[0]),
                               .modifiers = {parts.begin() + 1, parts.end()}};
  if (const auto feature = isa::required_feature(instruction)) {
    throw InputError("{} needs {}, which cannot be rebuilt from this trace; give warpsim the program itself",
                     parts[0], isa::name(*feature));
  }
  return instruction;
}

// Predicates are left out: most versions of the tracer list none.
std::vector<std::string> read_registers(Words& words, unsigned most) {
  const unsigned count = words.decimal("a count of registers");
  if (count > most) throw InputError("{} registers are more than an instruction has", count);
  std::vector<std::string> registers;
  for (unsigned i = 0; i < count; ++i) {
    std::string name = to_upper(words.word());
    if (name == "R255") name = "RZ";
    if (name == "UR63" || name == "UR255") name = "URZ";
    if (name.starts_with('P') || name.starts_with("UP")) continue;
    const isa::OperandKind kind = isa::parse_operand(name).kind;
    if (kind != isa::OperandKind::Register && kind != isa::OperandKind::UniformRegister)
      throw InputError("'{:.40}' is not a register", name);
    registers.push_back(name);
  }
  return registers;
}

// The tracer calls the first operand the destination if it is a register, whatever is done with it.
void find_result(Site& site, const std::vector<std::string>& destinations) {
  const Opcode opcode = site.instruction.opcode;
  const isa::OpcodeInfo& row = isa::info(opcode);
  site.sources.insert(site.sources.begin(), destinations.begin(), destinations.end());
  if (row.results != Results::Register && row.results != Results::Vote) return;
  const bool writes_elsewhere = row.pipe == isa::Pipe::Uniform || opcode == Opcode::REDUX ||
                                opcode == Opcode::BMOV || opcode == Opcode::SYNCS;
  if (site.sources.empty() || (destinations.empty() && writes_elsewhere)) {
    site.result = "RZ";
    return;
  }
  site.result = site.sources.front();
  site.sources.erase(site.sources.begin());
}

bool can_reuse(const Site& site) {
  const isa::OpcodeInfo& row = isa::info(site.instruction.opcode);
  return row.timing == isa::Timing::Fixed && row.pipe != isa::Pipe::Branch;
}

// The compiler keeps a register in the reuse cache when the next instruction reads it in the same place.
std::vector<std::string> with_reuse(const Site& site, const Site* next) {
  std::vector<std::string> sources = site.sources;
  if (next == nullptr || !can_reuse(site) || !can_reuse(*next)) return sources;
  for (std::size_t i = 0; i < std::min(sources.size(), next->sources.size()); ++i) {
    if (sources[i] == next->sources[i] && sources[i] != site.result) sources[i] += ".reuse";
  }
  return sources;
}

std::vector<std::string> memory_operands(const Site& site) {
  std::vector<std::string> operands = site.sources;
  std::ranges::stable_partition(operands, [](const std::string& name) { return name.starts_with('R'); });
  const Opcode opcode = site.instruction.opcode;
  const std::size_t addresses = opcode == Opcode::LDGSTS ? 2 : 1;
  if (operands.size() < addresses) operands.resize(addresses, "RZ");
  for (std::size_t i = 0; i < addresses; ++i) {
    const bool is_wide = site.instruction.has("E") && i + 1 == addresses;
    operands[i] =
        fmt::format("{}[{}{}]", opcode == Opcode::LDC ? "c[0x0]" : "", operands[i], is_wide ? ".64" : "");
  }
  return operands;
}

std::vector<std::string> source_operands(const Site& site, const Site* next) {
  const Opcode opcode = site.instruction.opcode;
  if (isa::info(opcode).access != isa::AccessKind::None) return memory_operands(site);
  const auto first = static_cast<std::uint32_t>(site.immediates.empty() ? 0 : site.immediates[0]);
  if (opcode == Opcode::DEPBAR) return {"SB0", fmt::format("{:#x}", std::min(first, 63U))};
  if (opcode == Opcode::NANOSLEEP && site.sources.empty()) return {fmt::format("{:#x}", first)};
  if (const auto barrier = named_barrier(site))
    return {fmt::format("{:#x}", barrier->first), fmt::format("{:#x}", barrier->second)};
  return with_reuse(site, next);
}

}  // namespace

Site read_site(Words& words) {
  const std::string_view start = words.rest();
  const std::vector<std::string> destinations = read_registers(words, 1);
  Site site{.instruction = read_form(words.word())};
  site.sources = read_registers(words, 5);
  site.has_addresses = words.decimal("the access width") != 0;
  site.text = trim(start.substr(0, start.size() - words.rest().size()));
  find_result(site, destinations);
  isa::usage(site.instruction);  // refuses an unknown matrix shape here, where the line is known

  const bool needs_addresses = isa::info(site.instruction.opcode).access != isa::AccessKind::None &&
                               site.instruction.opcode != Opcode::LDC;
  if (needs_addresses && !site.has_addresses)
    throw InputError("{} has no addresses", isa::info(site.instruction.opcode).name);
  for (Words tail = words; !site.has_addresses && site.immediates.size() < 2;) {
    const auto immediate = parse_integer(tail.word());
    if (!immediate) break;
    site.immediates.push_back(*immediate);
  }
  return site;
}

std::optional<std::pair<unsigned, unsigned>> named_barrier(const Site& site) {
  if (site.instruction.opcode != Opcode::BAR || !site.sources.empty() || site.immediates.size() != 2)
    return {};
  const std::int64_t barrier = site.immediates[0], threads = site.immediates[1];
  if (barrier < 0 || barrier > 15 || threads < 0 || threads > 1024) return {};
  return std::pair<unsigned, unsigned>(barrier, threads);
}

// The trace names no predicates. A branch usually tests the latest comparison, so those share P0; any other
// guard gets one that nothing writes.
std::string Site::sass(const Site* next) const {
  const isa::OpcodeInfo& row = isa::info(instruction.opcode);
  std::vector<std::string> operands;
  if (!result.empty()) operands.push_back(result);
  if (row.results == Results::Predicate) operands = {"P0"};
  if (row.results == Results::TwoPredicates) operands = {"P0", "PT"};
  std::ranges::move(source_operands(*this, next), std::back_inserter(operands));
  if (row.results == Results::Vote) operands.emplace_back("P0");

  std::string text = !is_guarded ? "" : row.pipe == isa::Pipe::Branch ? "@P0 " : "@P6 ";
  text += row.name;
  for (const std::string& modifier : instruction.modifiers) text += '.' + modifier;
  return operands.empty() ? text : fmt::format("{} {}", text, fmt::join(operands, ", "));
}

}  // namespace warpsim::trace::accel_sim
