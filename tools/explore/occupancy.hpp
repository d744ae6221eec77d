#pragma once

#include <string>
#include <vector>

#include "sim/gpu/occupancy.hpp"
#include "sim/trace/reader.hpp"
#include "tools/explore/answer.hpp"

namespace warpsim::explore {

struct OccupancyQuestion {
  std::string name;  // of the kernel; empty for bare numbers
  gpu::BlockNeeds needs;
  std::uint64_t grid = 0;  // blocks; 0 if unknown
  unsigned cluster = 1;    // blocks
  unsigned launches = 1;
};

/// One for each distinct shape of launch. Throws InputError if `wanted` picks none.
std::vector<OccupancyQuestion> occupancy_questions(const trace::TraceReader& trace,
                                                   const trace::LaunchFilter& wanted);

/// Throws InputError if a block does not fit.
Answer answer_occupancy(const std::vector<OccupancyQuestion>& questions, const config::Config& gpu);

}  // namespace warpsim::explore
