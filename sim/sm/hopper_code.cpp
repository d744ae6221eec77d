#include "sim/sm/hopper_code.hpp"

#include <algorithm>
#include <cmath>

#include "sim/memory/line.hpp"
#include "sim/sm/warp.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"

namespace warpsim::sm {
namespace {

void decode_product(const isa::GroupProduct& product, const isa::MatrixWork& work, const config::Sm& sm,
                    DecodedInstruction& decoded) {
  decoded.throttle = metrics::Stall::MioThrottle;
  decoded.commits = product.commits;
  decoded.interval = decoded.latency = 0;
  if (product.empty) return;
  const config::TensorPipe& tensor = sm.pipes.tensor;
  const double rate = sm.wgmma.speed * matrix_rates(tensor)[static_cast<unsigned>(work.rate)] * tensor.count;
  decoded.tensor_cycles =
      static_cast<std::uint16_t>(std::min(std::ceil(Warpgroup::kWarps * work.multiplies / rate), 65535.0));
  decoded.interval = std::max<std::uint16_t>(decoded.tensor_cycles, sm.wgmma.interval);
  const unsigned pass_bytes = sm.shared.banks * memory::kWordBytes;
  decoded.argument = divide_up(product.a_bytes() + product.b_bytes(), pass_bytes);
  // The arithmetic starts once A has been read, and B streams through it.
  decoded.latency = static_cast<std::uint16_t>(
      std::min(divide_up(product.a_bytes(), pass_bytes) + decoded.tensor_cycles, 0xffffU));
  decoded.sum_reads = static_cast<std::uint8_t>(divide_up(product.sum_registers(), sm.registers.banks));
}

}  // namespace

void require_units(const trace::Kernel& kernel, std::span<const isa::Instruction> code,
                   const config::Config& config) {
  // By isa::Feature.
  const std::array present{config.sm.tma.present, config.sm.wgmma.present, config.gpc.max_cluster > 1};
  constexpr std::array kKeys{"sm.tma.present", "sm.wgmma.present", "gpc.max_cluster"};
  for (std::size_t pc = 0; pc < code.size(); ++pc) {
    const std::optional<isa::Feature> feature = isa::required_feature(code[pc]);
    if (!feature || present[static_cast<unsigned>(*feature)]) continue;
    throw InputError("kernel {} cannot run on {}: '{}' needs {} ({})", kernel.name, config.name,
                     kernel.code[pc].sass, isa::name(*feature), kKeys[static_cast<unsigned>(*feature)]);
  }
}

std::optional<Action> hopper_action(const isa::Instruction& instruction) {
  using enum isa::Opcode;
  if (isa::is_group_product(instruction.opcode)) return Action::GroupProduct;
  switch (instruction.opcode) {
    case WARPGROUP:
      if (instruction.has("ARRIVE")) return Action::BeginProducts;
      return instruction.has("DEPBAR") ? Action::WaitForGroups : Action::Compute;
    case UCGABAR_ARV: return Action::ArriveInCluster;
    case UCGABAR_WAIT: return Action::WaitForCluster;
    case UBLKCP:  // which way it goes shows in its accesses
    case UTMALDG: return Action::BulkLoad;
    case UTMASTG: return Action::BulkStore;
    case UBLKRED:
    case UTMAREDG: return Action::BulkReduce;
    case UBLKPF:
    case UTMAPF: return Action::BulkPrefetch;
    case UTMACCTL: return instruction.has("PF") ? Action::BulkPrefetch : Action::ForgetMap;
    case UTMACMDFLUSH: return Action::CommitBulk;
    default: return std::nullopt;
  }
}

void decode_hopper(const isa::Instruction& instruction, const isa::Usage& usage, const config::Sm& sm,
                   DecodedInstruction& decoded) {
  if (usage.group_product) decode_product(*usage.group_product, usage.matrix, sm, decoded);
  if (decoded.action == Action::WaitForGroups && !instruction.operands.empty())
    decoded.argument = static_cast<std::uint32_t>(instruction.operands.back().value);
  if (!is_bulk(decoded.action)) return;
  constexpr std::uint32_t kLeastBytes = 16;
  decoded.argument = kLeastBytes;
  decoded.throttle = metrics::Stall::MioThrottle;
  decoded.multicasts = instruction.has("MULTICAST");
  decoded.has_map = isa::is_tensor_copy(instruction.opcode) || instruction.opcode == isa::Opcode::UTMACCTL;
}

}  // namespace warpsim::sm
