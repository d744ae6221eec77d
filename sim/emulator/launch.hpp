// Runs a launch block by block, which is quick. If its blocks see each other it runs again by turns, and if
// they race, in step.
#pragma once

#include <set>
#include <string>

#include "sim/emulator/grid.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::emulator {

/// What a kernel's earlier launches have shown.
struct KernelHistory {
  std::set<u64> rewritten;  // the allocations that one of them both read and wrote
  std::string race;         // a sentence on the first one found
};

/// Gives the number of warp instructions run. Throws as run_clusters does.
u64 run_launch(Grid& grid, unsigned threads, trace::TraceWriter* writer, KernelHistory& history);

}  // namespace warpsim::emulator
