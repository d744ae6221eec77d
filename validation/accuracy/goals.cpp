#include "validation/accuracy/goals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "validation/accuracy/counter_errors.hpp"

namespace warpsim::validation {
namespace {

using enum Goal::Bound;

void add_counter_goals(std::span<const ComparedKernel> kernels, std::vector<Goal>& goals) {
  const std::vector<CounterError> errors = counter_errors(kernels);
  const auto mean_of = [&](std::string_view counter) {
    const auto found = std::ranges::find(errors, counter, &CounterError::name);
    return found == errors.end() ? std::nullopt : std::optional(found->mean);
  };
  goals.push_back({"Mean error of DRAM bytes", mean_of(kDramBytes), "%", AtMost, 10});
  goals.push_back({"Mean error of L2 sectors", mean_of("lts__t_sectors.sum"), "%", AtMost, 10});
  goals.push_back({"Mean error of those that the SMs read and write", mean_of(kSmSectors), "%"});
  goals.push_back({"Mean error of achieved occupancy",
                   mean_of("sm__warps_active.avg.pct_of_peak_sustained_active"), " points", AtMost, 5});

  double known = 0, same = 0;
  for (const ComparedKernel& compared : kernels) {
    const std::string real = leading_stall(compared.kernel->measured.metrics);
    known += real.empty() ? 0 : 1;
    same += !real.empty() && real == leading_stall(compared.kernel->simulated.metrics) ? 1 : 0;
  }
  goals.push_back({"Kernels with the hardware's leading stall reason",
                   known == 0 ? std::nullopt : std::optional(100 * same / known), "%", AtLeast, 80});
}

}  // namespace

std::string Goal::value_text() const {
  return value ? fmt::format("{:.{}f}{}", *value, unit.empty() ? 0 : 1, unit) : "not measured";
}

std::string Goal::aim_text() const {
  return bound == None ? "" : fmt::format("{:g}{} or {}", aim, unit, bound == AtMost ? "less" : "more");
}

std::vector<Goal> goals(const Validation& validation) {
  std::vector<Goal> goals;
  if (std::vector<ComparedKernel> kernels = validation.judged(Suite::Applications); !kernels.empty()) {
    const Summary all = summarise(kernels);
    goals = {{"Application kernels", all.kernels, "", validation.is_of_export ? None : AtLeast, 80},
             {"Mean cycle error", 100 * all.mean, "%", AtMost, 6},
             {"Mean cycle error, net of the launch", 100 * all.mean_net_of_launch, "%"},
             {"Kernels within 15%", 100 * all.share_close, "%", AtLeast, 90},
             {"Worst cycle error", 100 * all.worst, "%", AtMost, 30}};
    add_counter_goals(kernels, goals);
    if (validation.is_of_export) return goals;
    std::erase_if(kernels, [](const ComparedKernel& kernel) { return !kernel.program->program.is_held_out; });
    const Summary held_out = summarise(kernels);
    goals.push_back({"Held-out kernels", held_out.kernels, "", AtLeast, 15});
    goals.push_back({"Mean cycle error of those",
                     kernels.empty() ? std::nullopt : std::optional(100 * held_out.mean), "%"});
  }
  if (const std::vector<ComparedKernel> kernels = validation.judged(Suite::Frameworks); !kernels.empty())
    goals.push_back(
        {"Mean cycle error of frameworks' kernels", 100 * summarise(kernels).mean, "%", AtMost, 8});
  if (const std::vector<ComparedKernel> kernels = validation.judged(Suite::Microbenchmarks); !kernels.empty())
    goals.push_back({"Mean cycle error of microbenchmarks", 100 * summarise(kernels).mean, "%", AtMost, 3});
  return goals;
}

}  // namespace warpsim::validation
