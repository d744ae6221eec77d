#pragma once

#include <string>

#include "sim/metrics/result.hpp"

namespace warpsim::report {

/// Who launched what from the device, as a tree with a row for all that share their line of kernels. Empty
/// for a launch without children.
std::string children_text(const metrics::KernelResult& kernel);

}  // namespace warpsim::report
