#pragma once

#include "sim/config/config.hpp"
#include "sim/metrics/counters.hpp"
#include "sim/metrics/result.hpp"

namespace warpsim::metrics {

/// Adds Nsight Compute's metrics and the stall reasons to a result that has its cycles, counted at
/// `sm_hertz`.
void derive(const Counters& counters, const config::Config& config, double sm_hertz, KernelResult& result);

}  // namespace warpsim::metrics
