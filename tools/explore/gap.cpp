#include "tools/explore/gap.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "sim/metrics/counters.hpp"
#include "sim/metrics/stall_metrics.hpp"

namespace warpsim::explore {
namespace {

constexpr const char* kFixed = "launch";
constexpr const char* kUnknown = "unknown";

// A measured kernel can be quicker than the empty one.
double working_share(const Launch& launch) {
  return std::max(0.0, 1 - launch.fixed_cycles / launch.metrics.at(kCycles));
}

std::map<std::string, double> nanoseconds_by_cause(std::span<const Launch> launches) {
  std::map<std::string, double> times;
  for (const Launch& launch : launches) {
    std::map<std::string, double> stalls;
    double all = 0;
    for (const auto& [name, value] : launch.metrics) {
      if (const std::string reason = metrics::stall_reason(name); !reason.empty())
        all += stalls[reason] = value;
    }
    if (all <= 0) stalls = {{kUnknown, all = 1}};
    const double time = launch.metrics.at(kTime), working = time * working_share(launch);
    times[kFixed] += time - working;
    for (const auto& [reason, value] : stalls) times[reason] += working * value / all;
  }
  return times;
}

std::string meaning_of(const std::string& cause) {
  if (cause == kFixed) return "in launch overhead";
  if (cause == kUnknown) return "in kernels without stall counts";
  const auto stall = std::ranges::find(metrics::kStalls, cause, &metrics::StallInfo::name);
  return stall == metrics::kStalls.end() ? "in a stall that is not modelled" : std::string(stall->meaning);
}

std::optional<std::array<double, 4>> terms_of(std::span<const Launch> launches) {
  metrics::Metrics sums = total(launches);
  const double instructions = sums["smsp__inst_executed.sum"], warp_cycles = sums["smsp__warps_active.sum"];
  double cycles = 0, nanoseconds = 0;
  for (const Launch& launch : launches) {
    cycles += launch.metrics.at(kCycles) * working_share(launch);
    nanoseconds += launch.metrics.at(kTime) * working_share(launch);
  }
  if (instructions <= 0 || warp_cycles <= 0 || cycles <= 0) return std::nullopt;
  return std::array{instructions, warp_cycles / instructions, warp_cycles / cycles,
                    1000 * cycles / nanoseconds};
}

}  // namespace

std::vector<Difference> time_by_cause(std::span<const Launch> a, std::span<const Launch> b) {
  std::map<std::string, Difference> by_name;
  for (const auto& [cause, time] : nanoseconds_by_cause(a)) by_name[cause].a = time;
  for (const auto& [cause, time] : nanoseconds_by_cause(b)) by_name[cause].b = time;
  std::vector<Difference> causes;
  for (const auto& [cause, times] : by_name) {
    if (times.a > 0 || times.b > 0) causes.push_back({cause, meaning_of(cause), times.a, times.b});
  }
  std::ranges::stable_sort(causes, std::greater{},
                           [](const Difference& cause) { return std::abs(cause.b - cause.a); });
  return causes;
}

std::vector<Factor> speed_up_factors(std::span<const Launch> a, std::span<const Launch> b) {
  const auto first = terms_of(a), second = terms_of(b);
  if (!first || !second) return {};
  constexpr std::array kNames{"Warp instructions", "Warp cycles per instruction", "Warps resident in the GPU",
                              "SM clock, MHz"};
  std::vector<Factor> factors;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    const double before = first->at(i), after = second->at(i);
    factors.push_back({kNames[i], before, after, i < 2 ? before / after : after / before});
  }
  return factors;
}

}  // namespace warpsim::explore
