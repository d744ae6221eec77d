#include "sim/isa/usage.hpp"

#include <algorithm>

#include "sim/isa/texture.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::isa {
namespace {

/// Registers in the result, and in each source that is not a predicate.
struct Widths {
  unsigned result = 1;
  std::array<unsigned, 4> sources{1, 1, 1, 1};
};

bool has_any(const Instruction& instruction, std::initializer_list<std::string_view> modifiers) {
  return std::ranges::any_of(modifiers, [&](std::string_view modifier) { return instruction.has(modifier); });
}

bool moves_matrices(const Instruction& instruction) {
  return instruction.opcode == Opcode::LDSM || instruction.opcode == Opcode::STSM;
}

Widths memory_widths(const Instruction& instruction) {
  unsigned count = std::max(1U, access_bytes(instruction) / 4);
  if (moves_matrices(instruction)) count = instruction.has("4") ? 4 : instruction.has("2") ? 2 : 1;
  return {count, {count, count, count, count}};
}

Widths conversion_widths(const Instruction& instruction) {
  const unsigned real = instruction.has("F64") ? 2 : 1;
  const unsigned whole = has_any(instruction, {"S64", "U64"}) ? 2 : 1;
  if (instruction.opcode == Opcode::F2I) return {whole, {real}};
  if (instruction.opcode == Opcode::I2F) return {real, {whole}};
  if (instruction.opcode == Opcode::FRND || real == 1) return {real, {real}};
  const bool widens = instruction.modifiers.front() == "F64";
  return {widens ? 2U : 1U, {widens ? 1U : 2U}};
}

struct MatrixShape {
  unsigned m = 0, k = 0;
  static constexpr unsigned n = 8;
};

MatrixShape matrix_shape(const Instruction& instruction) {
  constexpr std::pair<std::string_view, unsigned> kStarts[] = {
      {"16X8X", 16}, {"8X8X", 8}, {"168", 16}, {"88", 8}};
  for (const std::string& modifier : instruction.modifiers) {
    for (const auto& [start, m] : kStarts) {
      if (!modifier.starts_with(start)) continue;
      const std::int64_t k = parse_integer(modifier.substr(start.size())).value_or(0);
      if (k >= 4 && k <= 256) return {m, static_cast<unsigned>(k)};
    }
  }
  throw InputError("{} needs a shape, such as .16816", info(instruction.opcode).name);
}

unsigned matrix_input_bits(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::DMMA: return 64;
    case Opcode::HMMA: return instruction.has("TF32") ? 32 : 16;
    case Opcode::BMMA: return 1;
    default: return has_any(instruction, {"S4", "U4"}) ? 4 : 8;
  }
}

MatrixWork matrix_work(unsigned multiplies, unsigned bits, bool real, bool half_sums) {
  using enum MatrixRate;
  if (bits >= 32) return {.rate = bits == 64 ? Fp64 : Tf32, .multiplies = multiplies};
  if (real) return {.rate = half_sums ? Fp16 : Fp16ToFp32, .multiplies = multiplies * bits / 16};
  return {.rate = Int8, .multiplies = multiplies * bits / 8};
}

Widths describe_matrix(const Instruction& instruction, MatrixWork& work) {
  const MatrixShape shape = matrix_shape(instruction);
  const unsigned bits = matrix_input_bits(instruction);
  const unsigned stored_k = instruction.has("SP") ? shape.k / 2 : shape.k;
  const bool real = instruction.opcode == Opcode::HMMA || instruction.opcode == Opcode::QMMA;
  const bool half_sums = real && !instruction.has("F32");

  work = matrix_work(shape.m * MatrixShape::n * stored_k, bits, real, half_sums);
  work.sparse = instruction.has("SP");
  const auto registers = [](unsigned total_bits) {
    return std::clamp(total_bits / (32 * kWarpSize), 1U, 16U);
  };
  const unsigned sums = registers(shape.m * MatrixShape::n * (bits == 64 ? 64 : half_sums ? 16 : 32));
  return {sums, {registers(shape.m * stored_k * bits), registers(MatrixShape::n * shape.k * bits), sums, 1}};
}

Widths tma_widths(const Instruction& instruction) {
  if (!is_tensor_copy(instruction.opcode)) return {1, {2, 2, 1, 1}};
  // The coordinates follow the tile's address, and a load's mbarrier.
  const unsigned before = instruction.opcode == Opcode::UTMAPF    ? 0
                          : instruction.opcode == Opcode::UTMALDG ? 2
                                                                  : 1;
  return {1, {before + tensor_dimensions(instruction), 2, 1, 1}};
}

// Applies what the modifiers change in the opcode's row.
Widths refine(const Instruction& instruction, Usage& usage) {
  if (usage.pipe == Pipe::Tensor) return describe_matrix(instruction, usage.matrix);
  if (usage.pipe == Pipe::Fp64) return {2, {2, 2, 2, 2}};
  if (required_feature(instruction) == Feature::Tma) return tma_widths(instruction);
  if (usage.access != AccessKind::None) {
    usage.access_bytes = access_bytes(instruction);
    return memory_widths(instruction);
  }
  switch (instruction.opcode) {
    case Opcode::F2F:
    case Opcode::F2I:
    case Opcode::I2F:
    case Opcode::FRND: return conversion_widths(instruction);
    case Opcode::IMAD:
    case Opcode::UIMAD:
      if (!has_any(instruction, {"WIDE", "HI"})) return {};
      if (instruction.opcode == Opcode::IMAD) usage.passes = 2;
      return {instruction.has("WIDE") ? 2U : 1U, {1, 1, 2, 1}};
    case Opcode::HFMA2:
      if (instruction.has("MMA")) usage.pipe = Pipe::Fp16Matrix;
      return {};
    case Opcode::UIADD3: return instruction.has("64") ? Widths{2, {2, 2, 2, 1}} : Widths{};
    case Opcode::CS2R: return {instruction.has("32") ? 1U : 2U};
    case Opcode::LEPC: return {2};
    case Opcode::ULDC: return {instruction.has("64") ? 2U : 1U};
    default: return {};
  }
}

std::size_t result_count(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  switch (info(instruction.opcode).results) {
    case Results::None: return 0;
    case Results::Predicate: return 1;
    case Results::TwoPredicates: return 2;
    case Results::Vote: return operands.empty() ? 0 : operands.size() - 1;
    case Results::Register: break;
  }
  std::size_t count = 0;
  while (count < operands.size() && operands[count].is_predicate()) ++count;
  if (count < operands.size() && operands[count].kind != OperandKind::Address) ++count;
  while (count < operands.size() && operands[count].is_predicate()) ++count;
  return count;
}

void add_range(std::vector<RegisterId>& list, RegisterId file, unsigned first, unsigned count,
               unsigned zero) {
  for (unsigned index = first; index < std::min(first + count, zero); ++index) list.push_back(file + index);
}

void add_registers(std::vector<RegisterId>& list, const Operand& operand, unsigned width) {
  switch (operand.kind) {
    case OperandKind::Register: add_range(list, 0, operand.index, width, kRZ); break;
    case OperandKind::UniformRegister: add_range(list, kFirstUniform, operand.index, width, kURZ); break;
    case OperandKind::Predicate: add_range(list, kFirstPredicate, operand.index, 1, kPT); break;
    case OperandKind::UniformPredicate: add_range(list, kFirstUniformPredicate, operand.index, 1, kPT); break;
    case OperandKind::Address:
    case OperandKind::Constant:
      add_range(list, 0, operand.index, operand.has_suffix("64") ? 2 : 1, kRZ);
      add_range(list, kFirstUniform, operand.uniform, 1, kURZ);
      break;
    case OperandKind::Descriptor: add_range(list, kFirstUniform, operand.uniform, 2, kURZ); break;
    case OperandKind::Name:
      if (operand.name == "PR") add_range(list, kFirstPredicate, 0, kPT, kPT);
      break;
    default: break;
  }
}

void add_source(Usage& usage, const Operand& operand, unsigned slot, unsigned width) {
  add_registers(usage.reads, operand, width);
  if (operand.kind == OperandKind::Register && operand.index != kRZ && slot < kSourceSlots) {
    usage.slots[slot] = {operand.index, static_cast<std::uint8_t>(width), operand.reuse};
  }
  if (operand.kind == OperandKind::Constant && usage.access == AccessKind::None) {
    usage.constant = operand.bank << 16 | (operand.value & 0xffff);
  }
}

void add_operands(const Instruction& instruction, Usage& usage) {
  const Widths widths = refine(instruction, usage);
  const std::size_t results = result_count(instruction);
  const bool is_tma = required_feature(instruction) == Feature::Tma;
  unsigned slot = 0;
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    const Operand& operand = instruction.operands[i];
    if (i < results) {
      add_registers(usage.writes, operand, widths.result);
      continue;
    }
    const unsigned width = std::max(1U, widths.sources[std::min(slot, 3U)]);
    if (is_tma && operand.kind == OperandKind::Address) {
      add_range(usage.reads, kFirstUniform, operand.uniform, width, kURZ);
    } else {
      add_source(usage, operand, slot, width);
    }
    if (!operand.is_predicate()) ++slot;
  }
}

void add_group_product(const Instruction& instruction, Usage& usage) {
  constexpr unsigned kRows = 16, kARegisters = 4;
  const GroupProduct& product = usage.group_product.emplace(group_product(instruction));
  const unsigned stored_k = product.sparse ? product.k / 2 : product.k;
  usage.matrix = matrix_work(kRows * product.n * stored_k, product.input_bits(),
                             product.input <= MatrixInput::Fp8, product.half_sums);
  if (product.a_in_registers) add_registers(usage.reads, instruction.operands[1], kARegisters);
  for (const Operand& operand : instruction.operands) {
    if (operand.is_predicate()) add_registers(usage.reads, operand, 1);
    if (operand.kind != OperandKind::Descriptor || operand.uniform == kURZ) continue;
    if (!product.a_in_registers) add_registers(usage.reads, operand, 2);
    add_range(usage.reads, kFirstUniform, operand.uniform + 2, 2, kURZ);
  }
}

void add_texture_operands(const Instruction& instruction, Usage& usage) {
  const TextureOperands operands = texture_operands(instruction);
  const auto add = [](std::vector<RegisterId>& list, const auto& registers) {
    for (const std::uint8_t number : registers) {
      if (number != kRZ && std::ranges::count(list, number) == 0) list.push_back(number);
    }
  };
  add(usage.reads, operands.coordinates);
  add(usage.reads, std::array{operands.layer, operands.level, operands.offsets});
  add(usage.reads, operands.gradients);
  add(usage.access == AccessKind::Load ? usage.writes : usage.reads, operands.data);
  if (operands.handle.kind != OperandKind::Constant)
    add_registers(usage.reads, {.kind = operands.handle.kind, .index = operands.handle.index}, 1);
  if (instruction.operands.front().is_predicate())
    add_registers(usage.writes, instruction.operands.front(), 1);
  usage.access_bytes = access_bytes(instruction);
}

}  // namespace

unsigned access_bytes(const Instruction& instruction) {
  if (moves_matrices(instruction) || instruction.has("128")) return 16;
  if (has_any(instruction, {"64", "F64", "S64", "U64", "TRANS64"})) return 8;
  if (has_any(instruction, {"U8", "S8"})) return 1;
  return has_any(instruction, {"U16", "S16"}) ? 2 : 4;
}

bool is_line_hint(const Instruction& instruction) {
  return instruction.opcode == Opcode::CCTL && has_any(instruction, {"PF1", "PF2", "PML2", "DML2", "RML2"});
}

Usage usage(const Instruction& instruction) {
  const OpcodeInfo& row = info(instruction.opcode);
  Usage usage{.pipe = row.pipe,
              .timing = row.timing,
              .access = is_line_hint(instruction) ? AccessKind::Load : row.access};
  if (is_group_product(instruction.opcode)) {
    add_group_product(instruction, usage);
  } else if (row.pipe == Pipe::Texture) {
    add_texture_operands(instruction, usage);
  } else {
    add_operands(instruction, usage);
  }
  const std::size_t unguarded_reads = usage.reads.size();
  add_registers(usage.reads, instruction.guard, 1);
  if (usage.reads.size() > unguarded_reads) usage.guard = usage.reads.back();
  return usage;
}

std::vector<Usage> usages(const std::vector<Instruction>& code) {
  std::vector<Usage> result(code.size());
  std::ranges::transform(code, result.begin(), usage);
  return result;
}

}  // namespace warpsim::isa
