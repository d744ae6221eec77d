#pragma once

#include <string>
#include <vector>

#include "sim/metrics/result.hpp"

namespace warpsim::report {

/// All launches within the NVTX ranges that have one name and lie within ranges of the same names.
struct RangeTime {
  std::vector<std::string> path;  // the names, the outermost first
  unsigned instances = 0;         // that hold a launch
  unsigned launches = 0;
  double nanoseconds = 0;      // the sum of the launches' times
  double net_nanoseconds = 0;  // without their launch overhead
  double share = 0;            // of the time of all launches
};

/// In the order of their first launches, each followed by those within it.
std::vector<RangeTime> range_times(const metrics::RunResult& run);
/// Drops inner levels first, so that every outermost range stays as long as it can.
void keep_outermost(std::vector<RangeTime>& times, std::size_t most);
/// Empty if no launch has a range.
std::string ranges_text(const metrics::RunResult& run);

}  // namespace warpsim::report
