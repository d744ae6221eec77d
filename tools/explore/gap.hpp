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

/// Each side's nanoseconds, as the fixed cost of launches and the rest shared out as its warps' cycles are.
/// The differences add up to the gap. The largest is first.
std::vector<Difference> time_by_cause(std::span<const Launch> a, std::span<const Launch> b);

struct Factor {
  std::string name;
  double a = 0, b = 0;
  double speed_up = 1;  // of B that is due to it
};

/// Time without the fixed cost is instructions x cycles for each / resident warps / clock, so the speed-ups
/// multiply to that of this time. None if a side lacks the counts.
std::vector<Factor> speed_up_factors(std::span<const Launch> a, std::span<const Launch> b);

}  // namespace warpsim::explore
