// Two exact accounts of why one run takes longer than another.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/explore/run.hpp"

namespace warpsim::explore {

struct Difference {
  std::string name, meaning;
  double a = 0, b = 0;
};

/// Splits each side's time into launch overhead and stall reasons, in proportion to the warp cycles of each.
/// The differences add up to the gap. The largest is first.
std::vector<Difference> time_by_cause(std::span<const Launch> a, std::span<const Launch> b);

struct Factor {
  std::string name;
  double a = 0, b = 0;
  double speed_up = 1;  // the part of B's speed-up that this factor explains
};

/// Without launch overhead, time = instructions x warp cycles per instruction / resident warps / clock, so
/// the four factors multiply to the whole speed-up. Empty if a side lacks the counters.
std::vector<Factor> speed_up_factors(std::span<const Launch> a, std::span<const Launch> b);

}  // namespace warpsim::explore
