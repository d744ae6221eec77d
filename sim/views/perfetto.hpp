#pragma once

#include <string>

#include "sim/views/run.hpp"

namespace warpsim::views {

/// A trace of TrackEvent packets: every launch, and the blocks, warps and counters of the recorded ones.
/// Perfetto counts whole nanoseconds, so one of them stands for one SM cycle.
std::string perfetto(const Run& run);

}  // namespace warpsim::views
