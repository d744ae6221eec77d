// Reading and storing the GPU's memory, while the GPU is idle.
#pragma once

#include <vector>

#include "frontend/injection/allocations.hpp"
#include "sim/capture/journal.hpp"
#include "sim/emulator/paging.hpp"

namespace warpsim::injection {

/// For any thread, in the caller's context.
emulator::FetchMemory gpu_reader();

/// Leaves out the ranges that the driver will not copy, which are then not mapped for kernels either.
std::vector<capture::Region> store_before(capture::StoreWriter& store, const std::vector<Range>& ranges);

/// Stores the same regions again. Throws InputError if one cannot be read.
void store_after(capture::StoreWriter& store, std::vector<capture::Region>& regions);

}  // namespace warpsim::injection
