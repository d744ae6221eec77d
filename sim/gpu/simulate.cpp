#include "sim/gpu/simulate.hpp"

#include <algorithm>

#include "sim/gpu/clusters.hpp"
#include "sim/gpu/gpu.hpp"
#include "sim/gpu/separate_runs.hpp"
#include "sim/metrics/derive.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"

namespace warpsim::gpu {
namespace {

class Simulation {
 public:
  Simulation(const trace::TraceReader& trace, const config::Config& config, const Options& options)
      : trace_(trace), config_(config), options_(options), codes_(trace.kernels().size()) {}

  metrics::RunResult run() {
    plan();
    if (!options_.flush_caches || plans_.size() == 1) return run_batch({commands_, plans_}, options_);
    SeparateRuns runs(config_, options_);
    std::vector<LaunchPool::Job> jobs;
    jobs.reserve(plans_.size());
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      jobs.push_back(runs.job(plans_[i].kernel->name, commands_[i].launch.grid.count(),
                              [this, i](const Options& options) {
                                return run_batch({{&commands_[i], 1}, {&plans_[i], 1}}, options);
                              }));
    }
    runs.add(std::move(jobs));
    return runs.finish();
  }

 private:
  // Checks every launch first, so that one which cannot run is refused at once.
  void plan() {
    for (std::uint32_t number = 0; number < trace_.commands().size(); ++number) {
      const trace::Command& command = trace_.commands()[number];
      const unsigned launch = command.kind == trace::CommandKind::Launch ? trace_.launch_number(number) : 0;
      if (launch != 0 &&
          (!options_.wanted || options_.wanted(launch, trace_.kernels()[command.launch.kernel]))) {
        plans_.push_back(plan_launch(command.launch, number, launch));
        commands_.push_back(is_whole_program() ? command : trace::Command{.launch = command.launch});
        // The kernel's number places its code, which must not depend on what else the trace holds.
        if (options_.flush_caches) commands_.back().launch.kernel = 0;
      } else if (is_whole_program()) {
        plans_.emplace_back();
        commands_.push_back(command);
      }
    }
    trace::require_picked(
        std::ranges::count_if(plans_, [](const LaunchPlan& plan) { return plan.kernel != nullptr; }),
        std::ranges::count(trace_.commands(), trace::CommandKind::Launch, &trace::Command::kind));
  }

  bool is_whole_program() const { return !options_.flush_caches && !options_.wanted; }

  LaunchPlan plan_launch(const trace::Launch& launch, std::uint32_t command, unsigned number) {
    const trace::Kernel& kernel = trace_.kernels()[launch.kernel];
    auto& code = codes_[launch.kernel];
    if (!code) code = std::make_shared<sm::KernelCode>(sm::decode(kernel, config_));
    const Occupancy occupancy = require_fit(config_.sm, needs_of(kernel, launch), kernel.name);
    const auto cluster = static_cast<unsigned>(launch.cluster.count());
    const unsigned resident = resident_clusters(config_, occupancy.blocks, cluster) * cluster;
    if (resident == 0) {
      throw InputError("kernel {} has clusters of {} blocks, which no GPC of {} can hold ({})", kernel.name,
                       cluster, config_.name,
                       cluster > config_.gpc.max_cluster ? "gpc.max_cluster" : "sm.count, gpc.count");
    }
    if (launch.cooperative && launch.grid.count() > resident) {
      throw InputError(
          "kernel {} is cooperative, so its {} blocks must be resident at once, but this GPU holds {}",
          kernel.name, launch.grid.count(), resident);
    }
    const double hertz = config_.clocks.sm * (code->lowers_clock ? config_.clocks.tensor_share : 1);
    LaunchPlan plan{command, number, &kernel, code, occupancy, hertz};
    if (options_.recorded.contains(number))
      plan.recording = std::make_shared<metrics::Recording>(options_.window, config_.sm.count);
    if (options_.profile_code || plan.recording)
      plan.profile = std::make_shared<metrics::CodeProfile>(kernel.code.size());
    return plan;
  }

  metrics::RunResult run_batch(Batch batch, const Options& options) const {
    metrics::RunResult result;
    Gpu gpu(config_, trace_, batch, options);
    try {
      gpu.run();
    } catch (const Interrupted&) {
      result.interrupted = true;
    }
    for (std::uint32_t i = 0; i < batch.commands.size(); ++i) {
      if (batch.plans[i].kernel == nullptr || (result.interrupted && !gpu.has_counted(i))) continue;
      result.kernels.push_back(
          describe(batch.commands[i].launch, batch.plans[i], gpu.duration(i), gpu.counters(i)));
      if (is_whole_program()) result.kernels.back().start_seconds = engine::to_seconds(gpu.started_at(i));
    }
    if (is_whole_program() && !result.interrupted)
      result.program_seconds = engine::to_seconds(gpu.total_time());
    return result;
  }

  metrics::KernelResult describe(const trace::Launch& launch, const LaunchPlan& plan, engine::Time duration,
                                 const metrics::Counters& counters) const {
    // The profiler reports the GPC that counted the most cycles, and an idle one keeps the full clock.
    const bool fills_gpcs = launch.grid.count() >= std::min(config_.gpc.count, config_.sm.count);
    const double hertz = fills_gpcs ? plan.sm_hertz : config_.clocks.sm;
    const Occupancy& occupancy = plan.occupancy;
    metrics::KernelResult result{
        .launch = plan.number,
        .name = plan.kernel->name,
        .sass_hash = trace::sass_hash(*plan.kernel),
        .grid = {launch.grid.x, launch.grid.y, launch.grid.z},
        .block = {launch.block.x, launch.block.y, launch.block.z},
        .cycles = divide_up(duration, engine::period_of(hertz)) + config_.launch.overhead,
        .overhead_cycles = config_.launch.overhead,
        .occupancy_limiter = std::string(occupancy.limiter()),
        .notes = notes(*plan.kernel, launch.grid.count())};
    const auto blocks = static_cast<double>(launch.grid.count());
    result.metrics = {
        {"launch__grid_size", blocks},
        {"launch__block_size", launch.block.count()},
        {"launch__registers_per_thread", plan.kernel->registers},
        {"launch__shared_mem_per_block_allocated", occupancy.shared_per_block},
        {"launch__shared_mem_config_size", occupancy.carveout},
        {"launch__occupancy_limit_blocks", occupancy.by_slots},
        {"launch__occupancy_limit_warps", occupancy.by_warps},
        {"launch__occupancy_limit_registers", occupancy.by_registers},
        {"launch__occupancy_limit_shared_mem", occupancy.by_shared_memory},
        {"launch__waves_per_multiprocessor", blocks / occupancy.blocks / config_.sm.count},
        {"sm__maximum_warps_per_active_cycle_pct",
         100.0 * occupancy.blocks * occupancy.warps_per_block / config_.sm.max_warps},
    };
    if (plan.profile) result.instructions = plan.profile->counts();
    if (plan.recording) result.timeline = plan.recording->finish();
    metrics::derive(counters, config_, hertz, result);
    return result;
  }

  std::vector<std::string> notes(const trace::Kernel& kernel, std::uint64_t blocks) const {
    std::vector<std::string> notes;
    if (kernel.derived_control)
      notes.emplace_back("Its control codes are derived from its registers, not compiled.");
    notes.insert(notes.end(), kernel.notes.begin(), kernel.notes.end());
    if (kernel.architecture != config_.architecture) {
      notes.push_back(fmt::format("Its code is for sm_{}, and this GPU is sm_{}.", kernel.architecture,
                                  config_.architecture));
    }
    const trace::Target& target = trace_.target();
    if (target.sm_count == 0 || target.sm_count == config_.sm.count) return notes;
    notes.push_back(blocks % target.sm_count == 0
                        ? fmt::format("It was traced for {} SMs, and its grid is a multiple of that; give "
                                      "the program to trace it again.",
                                      target.sm_count)
                        : fmt::format("It was traced for {} SMs; trace it again if its grid depends on that.",
                                      target.sm_count));
    return notes;
  }

  const trace::TraceReader& trace_;
  const config::Config& config_;
  const Options& options_;
  std::vector<std::shared_ptr<const sm::KernelCode>> codes_;
  std::vector<trace::Command> commands_;
  std::vector<LaunchPlan> plans_;
};

}  // namespace

void check_policies(const config::Config& config) {
  sm::make_policy(config.sm.scheduler);
  make_placement_policy(config.launch);
}

metrics::RunResult simulate(const trace::TraceReader& trace, const config::Config& config,
                            const Options& options) {
  return Simulation(trace, config, options).run();
}

metrics::RunResult simulate_as_made(const std::function<void(const trace::LaunchSink&)>& make,
                                    const config::Config& config, const Options& options) {
  SeparateRuns runs(config, options);
  std::size_t launches = 0, picked = 0;
  bool is_cut_short = false;
  try {
    make([&](const trace::LoneLaunch& launch) {
      ++launches;
      if (options.wanted && !options.wanted(launch.number, {.name = launch.name})) {
        std::filesystem::remove(launch.file);
        return;
      }
      ++picked;
      runs.add({runs.job(launch.name, launch.blocks, [&config, launch](const Options& own) {
        const trace::TraceReader trace(launch.file);
        std::filesystem::remove(launch.file);
        return simulate(trace, config, own);
      })});
    });
    trace::require_picked(picked, launches);
  } catch (const Interrupted&) {
    is_cut_short = true;
  }
  metrics::RunResult result = runs.finish();
  result.interrupted |= is_cut_short;
  return result;
}

}  // namespace warpsim::gpu
