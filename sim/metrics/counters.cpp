#include "sim/metrics/counters.hpp"

#include <algorithm>
#include <functional>

namespace warpsim::metrics {

Counters& Counters::operator+=(const Counters& other) {
  const auto add = [](auto& sums, const auto& more) {
    std::ranges::transform(sums, more, sums.begin(), std::plus{});
  };
  add(events, other.events);
  add(warp_cycles, other.warp_cycles);
  add(pipe_cycles, other.pipe_cycles);
  return *this;
}

}  // namespace warpsim::metrics
