#pragma once

#include <string>

#include "sim/config/config.hpp"
#include "sim/metrics/result.hpp"

namespace warpsim::report {

/// One sentence on what limits a kernel.
std::string limiter(const metrics::KernelResult& kernel, const config::Config& config);

}  // namespace warpsim::report
