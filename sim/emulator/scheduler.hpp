// Runs the blocks of a launch, and their warps, by turns.
#pragma once

#include "sim/emulator/grid.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::emulator {

/// Gives the number of warp instructions run. Throws ProgramError if a thread faults, if the launch can never
/// end, or once `patience` warp instructions have run without any warp ending.
u64 run_grid(Grid& grid, unsigned resident_blocks, u64 patience, trace::TraceWriter* writer);

}  // namespace warpsim::emulator
