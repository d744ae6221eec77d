#pragma once

#include <vector>

#include "sim/emulator/lanes.hpp"

namespace warpsim::emulator {

/// What a value comes from, besides the launch's shape and the parameters that are no pointers. There is a
/// bit for each of the first pointers among the parameters, and another for the data that it leads to.
using Origins = u32;
inline constexpr unsigned kFollowedPointers = 15;
inline constexpr Origins kPointers = (1U << kFollowedPointers) - 1;
inline constexpr Origins kOtherData = 1U << 30;  // that none of those pointers leads to
inline constexpr Origins kChance = 1U << 31;     // clocks, and whatever else is not followed

/// Of what is loaded from an address with these origins.
constexpr Origins data_at(Origins address) {
  return (address & kPointers) != 0 ? (address & kPointers) << kFollowedPointers : kOtherData;
}

/// Of a register or a predicate. Lanes that sit an instruction out keep what they had.
class ValueOrigins {
 public:
  Origins in(LaneMask lanes) const {
    if (!differ_) return all_;
    Origins any = 0;
    for (unsigned l = 0; l < kWarpSize; ++l) any |= by_lane_[l] & spread(has_lane(lanes, l));
    return any;
  }

  void set(LaneMask lanes, Origins origins) {
    if (lanes == kAllLanes) {
      all_ = origins;
      differ_ = false;
    } else if (differ_ || origins != all_) {
      if (!differ_) by_lane_.assign(kWarpSize, all_);
      for (unsigned l = 0; l < kWarpSize; ++l) by_lane_[l] = pick(has_lane(lanes, l), origins, by_lane_[l]);
      differ_ = true;
    }
  }

 private:
  Origins all_ = 0;
  bool differ_ = false;
  std::vector<Origins> by_lane_;  // if they do
};

}  // namespace warpsim::emulator
