#include "sim/isa/hopper.hpp"

#include <algorithm>
#include <array>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::isa {
namespace {

using enum Opcode;

MatrixInput input_of(const Instruction& instruction) {
  switch (instruction.opcode) {
    case QGMMA: return MatrixInput::Fp8;
    case IGMMA: return MatrixInput::Int8;
    case BGMMA: return MatrixInput::Bit;
    default:
      if (instruction.has("TF32")) return MatrixInput::Tf32;
      return instruction.has("BF16") ? MatrixInput::Bf16 : MatrixInput::Fp16;
  }
}

}  // namespace

bool is_group_product(Opcode opcode) {
  return opcode == HGMMA || opcode == IGMMA || opcode == QGMMA || opcode == BGMMA;
}

bool is_tensor_copy(Opcode opcode) {
  return opcode == UTMALDG || opcode == UTMASTG || opcode == UTMAREDG || opcode == UTMAPF;
}

std::optional<Feature> required_feature(const Instruction& instruction) {
  if (is_tensor_copy(instruction.opcode)) return Feature::Tma;
  if (is_group_product(instruction.opcode)) return Feature::Wgmma;
  switch (instruction.opcode) {
    case UBLKCP:
    case UBLKRED:
    case UBLKPF:
    case UTMACCTL:
    case UTMACMDFLUSH: return Feature::Tma;
    case WARPGROUP: return Feature::Wgmma;
    case UCGABAR_ARV:
    case UCGABAR_WAIT:
    case STAS:
    case REDAS: return Feature::Clusters;
    default: return std::nullopt;
  }
}

std::string_view name(Feature feature) {
  constexpr std::array<std::string_view, 3> kNames{"TMA", "wgmma", "thread block clusters"};
  return kNames[static_cast<unsigned>(feature)];
}

unsigned tensor_dimensions(const Instruction& instruction) {
  for (unsigned dimensions = 1; dimensions <= 5; ++dimensions) {
    if (instruction.has(fmt::format("{}D", dimensions))) return dimensions;
  }
  throw InputError("{} needs its dimensions, from .1D to .5D", info(instruction.opcode).name);
}

unsigned GroupProduct::input_bits() const {
  constexpr std::array<unsigned, 6> kBits{16, 16, 32, 8, 8, 1};
  return kBits[static_cast<unsigned>(input)];
}

GroupProduct group_product(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  const auto is_register = [&](std::size_t i) {
    return i < operands.size() && operands[i].kind == OperandKind::Register;
  };
  GroupProduct product{.input = input_of(instruction),
                       .half_sums = instruction.has("F16"),
                       .sparse = instruction.has("SP"),
                       .a_in_registers = is_register(1),
                       .commits = !operands.empty() && operands.back().name == "GSB0",
                       .empty = is_register(0) && operands[0].index == kRZ};
  product.k = (product.sparse ? 512 : 256) / product.input_bits();
  for (const std::string& modifier : instruction.modifiers) {
    const auto sizes = split(modifier, "X");
    if (sizes.size() != 3 || sizes[0] != "64" || parse_integer(sizes[2]) != product.k) continue;
    const std::int64_t n = parse_integer(sizes[1]).value_or(0);
    if (n < 8 || n > 256 || n % 8 != 0) continue;
    product.n = static_cast<unsigned>(n);
    return product;
  }
  throw InputError("{} of these types needs a shape from .64x8x{} to .64x256x{}, in steps of 8",
                   info(instruction.opcode).name, product.k, product.k);
}

}  // namespace warpsim::isa
