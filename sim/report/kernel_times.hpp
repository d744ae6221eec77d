#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/metrics/result.hpp"

namespace warpsim::report {

/// All launches of the kernels with one name.
struct KernelTime {
  const metrics::KernelResult* longest = nullptr;
  unsigned launches = 0;
  std::uint64_t cycles = 0;
  double nanoseconds = 0;
  double share = 0;  // of the time of all launches
};

/// Where the time goes, the largest share first.
std::vector<KernelTime> kernel_times(const metrics::RunResult& run);

/// A kernel's name for a column of 70 characters. A longer one loses its parameters and namespaces first,
/// since those are what a framework's kernels have in common.
std::string brief_name(std::string_view kernel);

}  // namespace warpsim::report
