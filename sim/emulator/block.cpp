#include "sim/emulator/block.hpp"

namespace warpsim::emulator {

void Block::release_if_full(unsigned barrier) {
  BlockBarrier& state = barriers[barrier];
  if (state.arrived_warps == 0 || state.arrived_warps < expected_warps(state)) return;
  u32 result = state.votes_for;
  if (state.reduction == BarrierReduction::All) result = spread(state.votes_against == 0);
  if (state.reduction == BarrierReduction::Any) result = spread(state.votes_for != 0);
  for (Warp& warp : warps) {
    if (warp.block_barrier != static_cast<int>(barrier)) continue;
    warp.block_barrier = Warp::kNoBarrier;
    warp.barrier_result = result;
  }
  state = {};
}

}  // namespace warpsim::emulator
