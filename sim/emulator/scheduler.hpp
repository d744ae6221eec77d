// Runs some of the clusters of a launch, and their warps, by turns.
#pragma once

#include "sim/emulator/grid.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::emulator {

/// Runs those from `grid.next_cluster` on, and gives the number of warp instructions. Throws ProgramError if
/// a thread faults or they can never end.
u64 run_clusters(Grid& grid, trace::BlockBatch* recorder);

}  // namespace warpsim::emulator
