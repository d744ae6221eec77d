// Nsight Compute's names for the cycles that a warp stalls, for each instruction issued.
#pragma once

#include <string>
#include <string_view>

namespace warpsim::metrics {

inline constexpr std::string_view kStallMetricStart = "smsp__average_warps_issue_stalled_";
inline constexpr std::string_view kStallMetricEnd = "_per_issue_active.ratio";

inline std::string stall_metric(std::string_view reason) {
  return std::string(kStallMetricStart).append(reason).append(kStallMetricEnd);
}

/// Empty for any other metric. Those with "not_issued" count some of the same cycles again.
inline std::string stall_reason(std::string_view metric) {
  if (!metric.starts_with(kStallMetricStart)) return "";
  metric.remove_prefix(kStallMetricStart.size());
  if (!metric.ends_with(kStallMetricEnd) || metric.find("not_issued") != std::string_view::npos) return "";
  return std::string(metric.substr(0, metric.size() - kStallMetricEnd.size()));
}

}  // namespace warpsim::metrics
