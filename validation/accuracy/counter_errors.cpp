#include "validation/accuracy/counter_errors.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sim/metrics/stall_metrics.hpp"
#include "validation/accuracy/metric_names.hpp"

namespace warpsim::validation {
namespace {

using metrics::stall_reason;

metrics::Metrics comparable(const metrics::Metrics& metrics) {
  double stalls = 0;
  for (const auto& [name, value] : metrics) stalls += stall_reason(name).empty() ? 0 : value;
  metrics::Metrics result;
  for (const auto& [name, value] : metrics) {
    if (const std::string reason = stall_reason(name); !reason.empty()) {
      if (stalls > 0) result[std::string(kStallShare) + reason] = 100 * value / stalls;
    } else if (name != kCycles) {
      result[name] = value;
    }
  }
  const auto add_up = [&](const char* name, const std::string& start) {
    const auto read = metrics.find(start + "read.sum"), written = metrics.find(start + "write.sum");
    if (read != metrics.end() && written != metrics.end()) result[name] = read->second + written->second;
  };
  add_up(kDramBytes, "dram__bytes_");
  add_up(kSmSectors, "lts__t_sectors_srcunit_tex_op_");
  return result;
}

}  // namespace

std::vector<CounterError> counter_errors(std::span<const ComparedKernel> kernels) {
  struct Sums {
    CounterError error;
    double differences = 0, measured = 0;
  };
  std::map<std::string, Sums> by_name;
  for (const ComparedKernel& compared : kernels) {
    const metrics::Metrics ours = comparable(compared.kernel->simulated.metrics);
    for (const auto& [name, real] : comparable(compared.kernel->measured.metrics)) {
      if (!ours.contains(name)) continue;
      auto& [error, differences, measured] = by_name[name];
      const double difference = ours.at(name) - real;
      differences += std::abs(difference);
      measured += real;
      error.name = name;
      error.in_points = name.find("pct") != std::string::npos || name.starts_with(kStallShare);
      if (!error.in_points && real == 0) continue;
      const double off = error.in_points ? difference : 100 * difference / real;
      error.mean += (std::abs(off) - error.mean) / ++error.kernels;
      if (std::abs(off) <= std::abs(error.worst)) continue;
      error.worst = off;
      error.worst_kernel = compared.label();
    }
  }
  std::vector<CounterError> errors;
  for (auto& [name, sums] : by_name) {
    if (sums.measured == 0) continue;
    sums.error.of_total = 100 * sums.differences / sums.measured;
    errors.push_back(sums.error);
  }
  std::ranges::stable_sort(errors, {},
                           [](const CounterError& error) { return std::pair(error.in_points, -error.mean); });
  return errors;
}

std::string leading_stall(const metrics::Metrics& metrics) {
  std::string leader;
  double most = 0;
  for (const auto& [name, value] : metrics) {
    const std::string reason = stall_reason(name);
    if (reason.empty() || reason == "selected" || value <= most) continue;
    leader = reason;
    most = value;
  }
  return leader;
}

std::optional<double> leading_stall_agreement(std::span<const ComparedKernel> kernels) {
  double known = 0, same = 0;
  for (const ComparedKernel& compared : kernels) {
    const std::string measured = leading_stall(compared.kernel->measured.metrics);
    if (measured.empty()) continue;
    ++known;
    if (measured == leading_stall(compared.kernel->simulated.metrics)) ++same;
  }
  return known == 0 ? std::nullopt : std::optional(same / known);
}

}  // namespace warpsim::validation
