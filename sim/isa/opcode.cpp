#include "sim/isa/opcode.hpp"

#include <algorithm>
#include <array>

namespace warpsim::isa {
namespace {

constexpr std::array kTable{
#define WARPSIM_OPCODE(name, pipe, timing, results, access) \
  OpcodeInfo{#name, Pipe::pipe, Timing::timing, Results::results, AccessKind::access},
#include "sim/isa/opcodes.def"
#undef WARPSIM_OPCODE
};

}  // namespace

const OpcodeInfo& info(Opcode opcode) { return kTable[static_cast<unsigned>(opcode)]; }

std::optional<Opcode> find_opcode(std::string_view name) {
  const auto* row = std::ranges::find(kTable, name, &OpcodeInfo::name);
  if (row == kTable.end()) return std::nullopt;
  return static_cast<Opcode>(row - kTable.begin());
}

}  // namespace warpsim::isa
