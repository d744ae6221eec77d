// How far the model's counters are from the hardware's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "validation/accuracy/comparison.hpp"

namespace warpsim::validation {

// Not ncu's own: the sums of what is read and written, and each stall reason's share of the warps' cycles.
inline constexpr const char* kDramBytes = "DRAM bytes";
// Unlike lts__t_sectors, this leaves out the profiler's own traffic to the host, and that between partitions.
inline constexpr const char* kSmSectors = "L2 sectors of the SMs";
inline constexpr std::string_view kStallShare = "stall share: ";

struct CounterError {
  std::string name;
  bool in_points = false;      // the counter is a percentage, and errors are differences
  unsigned kernels = 0;        // where both sides have it, and, unless in points, the hardware's is not 0
  double mean = 0, worst = 0;  // in percent or points; the worst keeps its sign
  double of_total = 0;         // the sum of the differences, in percent of the sum measured
  std::string worst_kernel;
};

/// Relative errors and then those in points, each with the worst first.
std::vector<CounterError> counter_errors(std::span<const ComparedKernel> kernels);

/// The reason with the most warp cycles, other than issuing. Empty if the metrics hold none.
std::string leading_stall(const metrics::Metrics& metrics);

/// Of the kernels whose stalls were measured, the share that has the same leading stall reason in the
/// simulation. Absent if there are no such kernels.
std::optional<double> leading_stall_agreement(std::span<const ComparedKernel> kernels);

}  // namespace warpsim::validation
