// What compiled code uses to take gradients within a quad of four lanes, where no texture instruction can.
#include <algorithm>

#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/emulator/warp.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

using enum isa::Opcode;
using isa::OperandKind;

constexpr LaneMask kFirstOfEachQuad = 0x11111111;

/// For each lane of a quad and each of the two sources: P takes it, N negates it, and Z leaves it out.
using QuadSwizzle = std::array<char, 8>;

void add_swizzled(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto swizzle = op.options<QuadSwizzle>();
  const Lanes a = warp.read(op.sources[0]), b = warp.read(op.sources[1]);
  const auto term = [](char how, u32 value) {
    return how == 'Z' ? 0 : how == 'N' ? -as_float(value) : as_float(value);
  };
  warp.write(op.destination, lanes, each_lane([&](unsigned l) {
               return canonical(term(swizzle[l % 4 * 2], a[l]) + term(swizzle[l % 4 * 2 + 1], b[l]));
             }));
}

void move_in_quad(Warp& warp, const Operation& op, LaneMask lanes) {
  warp.write(op.destination, lanes & (op.sources[1].value & 0xf) * kFirstOfEachQuad, warp.raw(op.sources[0]));
}

void save_active_lanes(Warp& warp, const Operation& op, LaneMask) {
  warp.flow.restore_barrier(op.options<u8>(), warp.flow.active);
}

/// Lanes that wait elsewhere, or have exited, can be lent to their quad for a few instructions.
template <bool whole_quads>
void restore_active_lanes(Warp& warp, const Operation& op, LaneMask) {
  const LaneMask saved = warp.flow.members(op.options<u8>());
  const LaneMask quads = (saved | saved >> 1 | saved >> 2 | saved >> 3) & kFirstOfEachQuad;
  warp.flow.active = whole_quads ? quads * 0xf : saved;
  if (!whole_quads) warp.flow.restore_barrier(op.options<u8>(), 0);
  // Debug code spills registers meanwhile, so lanes that never ran need a stack pointer.
  Lanes& stack_pointers = warp.reg(1);
  for (const unsigned lane : SetBits(warp.flow.active & ~warp.flow.alive))
    stack_pointers[lane] = stack_pointers[first_lane(saved)];
}

Handler decode_active_lanes(Decoder& in) {
  in.require({"32"});
  const bool saves = in.next_is(OperandKind::Barrier);
  if (!saves) in.operand();
  const u8 barrier = in.operand(OperandKind::Barrier).index;
  if (saves) in.operand();
  return in.with(saves              ? save_active_lanes
                 : in.take("PQUAD") ? restore_active_lanes<true>
                                    : restore_active_lanes<false>,
                 barrier);
}

}  // namespace

Handler decode_quad(Decoder& in) {
  const auto& operands = in.instruction().operands;
  if (in.opcode() == BMOV && std::ranges::count(operands, "MACTIVE", &isa::Operand::name) != 0)
    return decode_active_lanes(in);
  if (in.opcode() != FSWZADD && (in.opcode() != MOV || operands.size() != 3)) return nullptr;
  in.destination();
  in.sources(2);
  if (in.opcode() == MOV) return move_in_quad;
  in.take("NDV");
  QuadSwizzle swizzle{};
  in.operand(OperandKind::Name).name.copy(swizzle.data(), swizzle.size());
  return in.with(add_swizzled, swizzle);
}

}  // namespace warpsim::emulator
