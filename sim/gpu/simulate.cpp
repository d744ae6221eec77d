#include "sim/gpu/simulate.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "sim/gpu/program_timeline.hpp"
#include "sim/gpu/separate_runs.hpp"
#include "sim/support/interrupt.hpp"

namespace warpsim::gpu {
namespace {

OpenSteps steps_of(const trace::TraceReader& trace, std::size_t command) {
  return [&trace, command] { return trace.open_launch(command); };
}

metrics::RunResult simulate_whole(const trace::TraceReader& trace, const config::Config& config,
                                  const Options& options) {
  ProgramTimeline timeline(config, options, trace.target());
  for (std::size_t number = 0; number < trace.commands().size(); ++number) {
    const trace::Command& command = trace.commands()[number];
    if (command.kind == trace::CommandKind::Launch) {
      timeline.add_launch(command, trace.kernels()[command.launch.kernel], steps_of(trace, number));
    } else {
      timeline.add(command);
    }
  }
  return timeline.finish();
}

/// A launch by the host, and its children.
struct PlannedTree {
  std::span<const trace::Command> commands;
  std::vector<LaunchPlan> plans;  // by command
};

PlannedTree plan_tree(const trace::TraceReader& trace, std::size_t root, LaunchPlanner& planner) {
  PlannedTree tree{trace::tree_of(trace.commands(), root)};
  for (const trace::Command& command : tree.commands) {
    LaunchPlan plan;
    if (command.kind == trace::CommandKind::Launch) {
      const trace::Kernel& kernel = trace.kernels()[command.launch.kernel];
      OpenSteps steps = steps_of(trace, root + tree.plans.size());
      plan = command.is_child()
                 ? planner.plan_child(tree.plans.front(), command.launch, kernel, std::move(steps))
                 : planner.plan(command.launch, kernel, trace.launch_number(root), std::move(steps));
    }
    tree.plans.push_back(std::move(plan));
  }
  return tree;
}

metrics::RunResult simulate_alone(const PlannedTree& tree, const LaunchPlanner& planner,
                                  const config::Config& config, const Options& options) {
  // What earlier launches touched is unknown here. They mostly leave the translations that later ones need.
  Gpu gpu(config, options, false, tree.plans.front().number == 1);
  std::vector commands = trace::isolate(tree.commands);
  // A kernel's number places its code, which must not depend on what else the trace holds.
  trace::renumber_kernels(commands);
  for (std::size_t number = 0; number < commands.size(); ++number)
    gpu.add(std::move(commands[number]), tree.plans[number]);
  metrics::RunResult result{.flushed_caches = true};
  try {
    gpu.run();
  } catch (const Interrupted&) {
    result.interrupted = true;
  }
  if (gpu.has_counted(0)) result.kernels.push_back(planner.describe(gpu, 0));
  return result;
}

metrics::RunResult simulate_each(const trace::TraceReader& trace, const config::Config& config,
                                 const Options& options) {
  // Every launch is checked first, so that one which cannot run is refused at once.
  LaunchPlanner planner(config, options, trace.target());
  std::vector<PlannedTree> trees;
  for (std::size_t number = 0; number < trace.commands().size(); ++number) {
    const trace::Command& command = trace.commands()[number];
    if (!command.is_host_launch()) continue;
    const trace::Kernel& kernel = trace.kernels()[command.launch.kernel];
    if (options.wanted && !options.wanted(trace.launch_number(number), kernel)) continue;
    trees.push_back(plan_tree(trace, number, planner));
  }
  trace::require_picked(trees.size(),
                        std::ranges::count_if(trace.commands(), &trace::Command::is_host_launch));
  if (trees.size() == 1) return simulate_alone(trees[0], planner, config, options);

  SeparateRuns runs(config, options);
  std::vector<LaunchPool::Job> jobs;
  jobs.reserve(trees.size());
  for (const PlannedTree& tree : trees) {
    jobs.push_back(runs.job(tree.plans.front().kernel->name, tree.commands.front().launch.grid.count(),
                            [&](const Options& own) { return simulate_alone(tree, planner, config, own); }));
  }
  runs.add(std::move(jobs));
  return runs.finish();
}

}  // namespace

metrics::RunResult simulate(const trace::TraceReader& trace, const config::Config& config,
                            const Options& options) {
  return options.flush_caches ? simulate_each(trace, config, options)
                              : simulate_whole(trace, config, options);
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
        return simulate(trace::TraceReader(launch), config, own);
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
