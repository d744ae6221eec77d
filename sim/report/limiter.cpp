#include "sim/report/limiter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/metrics/counters.hpp"

namespace warpsim::report {
namespace {

// As in Nsight Compute's rules: with every unit below this share of its peak, latency is the limit.
constexpr double kSaturated = 0.6;

std::string leading_stall(const metrics::KernelResult& kernel) {
  const metrics::StallInfo* leading = nullptr;
  std::uint64_t most = 0, total = 0;
  for (const metrics::StallInfo& stall : metrics::kStalls) {
    const std::uint64_t cycles = kernel.warp_cycles.at(std::string(stall.name));
    total += cycles;
    if (leading != nullptr && cycles <= most) continue;
    most = cycles;
    leading = &stall;
  }
  return fmt::format("warps spend {}% of their time {}", 100 * most / std::max<std::uint64_t>(total, 1),
                     leading->meaning);
}

}  // namespace

std::string limiter(const metrics::KernelResult& kernel, const config::Config& config) {
  const metrics::ResourceUse& busiest = kernel.resources.front();
  if (kernel.overhead_cycles * 2 > kernel.cycles) {
    return fmt::format("Limited by the fixed cost of a launch, which is {}% of its cycles.",
                       100 * kernel.overhead_cycles / kernel.cycles);
  }
  if (busiest.share >= kSaturated) {
    return fmt::format("Limited by {}, at {:.0f}% of the peak.", busiest.name, 100 * busiest.share);
  }
  const double blocks = kernel.metrics.at("launch__grid_size");
  const auto working = static_cast<double>(kernel.cycles - kernel.overhead_cycles);
  if (blocks / config.launch.blocks_per_cycle >= 0.8 * working) {
    return fmt::format("Limited by the rate at which blocks start: {:.0f} of them take {:.0f} cycles.",
                       blocks, blocks / config.launch.blocks_per_cycle);
  }
  if (blocks < kSaturated * config.sm.count) {
    return fmt::format("Limited by its grid, which uses {:.0f} of {} SMs; {}.", blocks, config.sm.count,
                       leading_stall(kernel));
  }
  return fmt::format("Limited by latency: {}, and no unit is above {:.0f}% of its peak.",
                     leading_stall(kernel), std::ceil(100 * busiest.share));
}

}  // namespace warpsim::report
