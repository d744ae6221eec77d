#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "sim/sm/decode/steps.hpp"

namespace warpsim::sm {
namespace {

using isa::Opcode;

bool stays_in_sm(Opcode opcode, Action action) {
  constexpr Opcode kShared[] = {Opcode::LDS,   Opcode::LDSM,  Opcode::STS,  Opcode::STSM,
                                Opcode::ATOMS, Opcode::SYNCS, Opcode::STAS, Opcode::REDAS};
  return action == Action::Shuffle || std::ranges::count(kShared, opcode) != 0;
}

DataPath data_path_of(Opcode opcode, const isa::Usage& usage, const DecodedInstruction& decoded) {
  if (opcode == Opcode::SYNCS) return DataPath::Mbarrier;
  if (opcode == Opcode::LDSM || opcode == Opcode::STSM) return DataPath::Matrices;
  const bool moves_data =
      usage.access != isa::AccessKind::None && decoded.unit != ExecutionUnit::Tma && !is_hint(decoded.action);
  return moves_data ? DataPath::Words : DataPath::None;
}

memory::BankUse bank_use_of(const isa::Instruction& instruction, Action action, DataPath path) {
  using enum memory::BankUse;
  if (!is_atomic(action)) return action == Action::Load && path != DataPath::Matrices ? Load : Store;
  if (instruction.has("CAST")) return TrySwap;
  return instruction.has("POPC") || path == DataPath::Mbarrier ? Store : Serialise;
}

memory::NumberType number_type_of(const isa::Instruction& instruction) {
  if (instruction.has("F64")) return memory::NumberType::Double;
  const bool is_float = std::ranges::any_of(instruction.modifiers, [](const std::string& modifier) {
    return modifier == "F32" || modifier.find("F16") != std::string::npos;
  });
  return is_float ? memory::NumberType::Float : memory::NumberType::Integer;
}

void decode_cache_hints(const isa::Instruction& instruction, DecodedInstruction& decoded) {
  using enum memory::L1Use;
  constexpr std::pair<std::string_view, memory::L1Use> kUses[] = {{"EF", EvictFirst},     {"EL", EvictLast},
                                                                  {"EU", EvictUnchanged}, {"NA", NoAllocate},
                                                                  {"LU", NoAllocate},     {"BYPASS", Bypass}};
  constexpr std::pair<std::string_view, std::uint8_t> kSizes[] = {
      {"LTC64B", 2}, {"LTC128B", 4}, {"LTC256B", 8}};
  MemoryTraits& traits = decoded.memory;
  for (const auto& [modifier, use] : kUses) {
    if (instruction.has(modifier) && instruction.opcode != Opcode::LDL) traits.l1_use = use;
  }
  for (const auto& [modifier, sectors] : kSizes) {
    if (instruction.has(modifier)) traits.fetch_sectors = sectors;
  }
  const bool is_strong = instruction.has("STRONG") || instruction.has("MMIO");
  traits.is_coherent = is_strong && (instruction.has("SYS") || instruction.has("GPU"));
  if (traits.l1_use == EvictFirst || traits.l1_use == NoAllocate) traits.priority = memory::Priority::First;
  if (instruction.has("PML2")) traits.priority = memory::Priority::Last;
  if (is_atomic(decoded.action) || decoded.unit == ExecutionUnit::Tma ||
      (traits.is_coherent && decoded.action != Action::Store)) {
    traits.l1_use = Bypass;
  }
}

}  // namespace

void decode_load_store(const isa::Instruction& instruction, const isa::Usage& usage,
                       DecodedInstruction& decoded) {
  const bool in_sm = stays_in_sm(instruction.opcode, decoded.action);
  decoded.gate = in_sm ? kSharedQueueGate : kGlobalQueueGate;
  decoded.throttle = in_sm ? metrics::Stall::MioThrottle : metrics::Stall::LgThrottle;
  MemoryTraits& traits = decoded.memory;
  traits.access_bytes = static_cast<std::uint8_t>(usage.access_bytes);
  traits.register_count = std::max<unsigned>({1, count_registers(usage.writes), usage.slots[1].count});
  traits.path = data_path_of(instruction.opcode, usage, decoded);
  traits.bank_use = bank_use_of(instruction, decoded.action, traits.path);
  traits.type = number_type_of(instruction);
  traits.reads_thread_index = instruction.opcode == Opcode::S2R;
  decode_cache_hints(instruction, decoded);
}

void decode_texture(const isa::Instruction& instruction, const isa::Usage& usage,
                    DecodedInstruction& decoded) {
  decoded.unit = ExecutionUnit::Texture;
  decoded.throttle = metrics::Stall::TexThrottle;
  decoded.memory.access_bytes = static_cast<std::uint8_t>(usage.access_bytes);
  decoded.memory.register_count = count_registers(usage.writes);
  decode_cache_hints(instruction, decoded);
}

void decode_tma(const isa::Instruction& instruction, DecodedInstruction& decoded) {
  constexpr std::uint32_t kLeastBytes = 16;
  decoded.argument = kLeastBytes;
  decoded.throttle = metrics::Stall::MioThrottle;
  decoded.tma.multicasts = instruction.has("MULTICAST");
  decoded.tma.has_map = isa::is_tensor_copy(instruction.opcode) || instruction.opcode == Opcode::UTMACCTL;
}

}  // namespace warpsim::sm
