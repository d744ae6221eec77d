// Storing the GPU's memory, while the GPU is idle.
#pragma once

#include <string_view>
#include <vector>

#include "frontend/injection/allocations.hpp"
#include "sim/capture/journal.hpp"

namespace warpsim::injection {

/// Stores `roots`, the allocations that `parameters` point into, and those that any of these point into. Like
/// a conservative garbage collector, it takes every word for a pointer that could be one.
std::vector<capture::Region> store_before(capture::StoreWriter& store, const std::vector<Range>& allocations,
                                          std::vector<Range> roots, std::string_view parameters);

/// Stores the same regions again. Throws InputError if one cannot be read.
void store_after(capture::StoreWriter& store, std::vector<capture::Region>& regions);

}  // namespace warpsim::injection
