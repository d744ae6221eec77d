#include "sim/emulator/block.hpp"

#include <algorithm>

namespace warpsim::emulator {

void Block::release_if_full(unsigned barrier) {
  BlockBarrier& state = barriers[barrier];
  if (state.arrived_warps == 0 || state.arrived_warps < expected_warps(state)) return;
  u32 result = state.votes_for;
  if (state.reduction == BarrierReduction::All) result = spread(state.votes_against == 0);
  if (state.reduction == BarrierReduction::Any) result = spread(state.votes_for != 0);
  for (Warp& warp : warps) {
    if (warp.waits_at != static_cast<int>(barrier)) continue;
    warp.waits_at = Warp::kNoBarrier;
    warp.barrier_result = result;
  }
  state = {};
}

void Block::share_registers() {
  for (const bool gives : {true, false}) {
    for (Warp& warp : warps) {
      u32& spare = spare_registers[warp.index % kWarpgroupWarps];
      if (warp.wanted_registers > warp.held_registers + (gives ? 0 : spare)) continue;
      spare += warp.held_registers - warp.wanted_registers;
      warp.held_registers = warp.wanted_registers;
      if (warp.waits_at == Warp::kRegisterPool) warp.waits_at = Warp::kNoBarrier;
    }
  }
}

std::span<Warp> Block::warpgroup(const Warp& member) {
  const std::span rest = std::span(warps).subspan(member.index - member.index % kWarpgroupWarps);
  return rest.first(std::min<std::size_t>(rest.size(), kWarpgroupWarps));
}

unsigned Block::warps_at_wgmma(const Warp& member) {
  return std::ranges::count(warpgroup(member), Warp::kWarpgroup, &Warp::waits_at);
}

}  // namespace warpsim::emulator
