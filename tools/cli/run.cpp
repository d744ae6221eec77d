#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

#include "sim/gpu/simulate.hpp"
#include "sim/report/report.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/status_line.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/outputs.hpp"
#include "tools/cli/replay_options.hpp"
#include "tools/cli/subject_options.hpp"
#include "tools/cli/subject_tracing.hpp"
#include "tools/cli/view_options.hpp"

namespace warpsim::cli {
namespace {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void add_warm_times(metrics::RunResult& cold, const std::optional<metrics::RunResult>& timeline) {
  if (!timeline) return;
  for (metrics::KernelResult& kernel : cold.kernels) {
    const auto warm =
        std::ranges::lower_bound(timeline->kernels, kernel.launch, {}, &metrics::KernelResult::launch);
    if (warm != timeline->kernels.end() && warm->launch == kernel.launch)
      kernel.warm_seconds = warm->metrics.at("gpu__time_duration.sum") * 1e-9;
  }
}

struct RunCommand {
  SubjectOptions given;
  GpuOptions gpu;
  ReplayOptions replay;
  ViewOptions views;
  std::string json_path, csv_path;
  capturing::TracedCapture checks;

  ExitStatus run() {
    const explore::Subject subject = given.one();
    const config::Config config = gpu.load();
    const gpu::Options options = replay.get();
    check_outputs({json_path, csv_path, views.html_path, views.perfetto_path}, {subject}, {gpu.gpu});
    views.prepare(config);

    catch_interrupts();
    report::HostCost host{.threads = options.threads,
                          .is_import = subject.kind == explore::Subject::Kind::Trace};
    const metrics::RunResult result = simulate(subject, config, options, host);
    if (result.kernels.empty()) {
      fmt::print(stderr, "warpsim: interrupted before any kernel had finished\n");
      throw Interrupted();
    }
    if (!json_path.empty()) write_file(json_path, report::json(result, config, host));
    if (!csv_path.empty()) write_file(csv_path, report::csv(result));
    if (subject.is_program()) std::putchar('\n');  // its own output may have ended within a line
    std::fputs(report::text(result, config, host).c_str(), stdout);
    std::fputs(checks.summary().c_str(), stdout);
    if (!result.interrupted) return checks.is_wrong() ? kOutsideTolerance : kSuccess;
    std::fflush(stdout);
    fmt::print(stderr, "warpsim: interrupted; the results hold only the launches that had finished\n");
    throw Interrupted();
  }

  metrics::RunResult simulate(const explore::Subject& subject, const config::Config& config,
                              gpu::Options options, report::HostCost& host) {
    const TemporaryDirectory folder;
    std::optional<metrics::RunResult> timeline;  // of a program that timed itself
    const TracingOptions tracing{options, [&](metrics::RunResult own) { timeline = std::move(own); }};
    StatusLine line;
    std::atomic<bool> program_may_print = subject.is_program();
    if (StatusLine::is_visible()) {
      options.progress = [&](unsigned launch, const trace::Kernel& running, double share) {
        if (program_may_print || !line.is_due()) return;
        line.show(fmt::format("Launch {}, {:.32}: {:.0f}% of blocks done, {} s", launch, running.name,
                              100 * share, line.seconds()));
      };
    }
    const Stopwatch watch;
    std::optional<double> replay_start;
    const auto end_tracing = [&] {
      if (has_lone_launches(subject)) host.trace_seconds = watch.seconds();
      program_may_print = false;
    };

    metrics::RunResult result;
    if (options.flush_caches && has_lone_launches(subject) && !views.wanted()) {
      const auto make = [&](const trace::LaunchSink& sink) {
        checks = make_launches(
            subject, config, folder.path(),
            [&](const trace::LoneLaunch& launch) {
              if (!replay_start) replay_start = watch.seconds();
              sink(launch);
            },
            tracing);
        end_tracing();
      };
      result = gpu::simulate_as_made(make, config, options);
      add_warm_times(result, timeline);
      host.replay_seconds = watch.seconds() - replay_start.value_or(0);
    } else {
      const WholeTrace whole = whole_trace(subject, config, folder.path(), tracing);
      checks = whole.checks;
      const trace::TraceReader trace(whole.path, options.needed());
      end_tracing();
      options.window = views.window;
      if (views.wanted()) options.recorded = views::launches_to_record(trace, options);
      const bool is_simulated = timeline && !options.flush_caches && !views.wanted();
      result = is_simulated ? std::move(*timeline) : gpu::simulate(trace, config, options);
      if (is_simulated) host.trace_seconds = 0;  // the replay was part of it
      if (options.flush_caches) add_warm_times(result, timeline);
      host.replay_seconds = watch.seconds() - host.trace_seconds;
      if (!result.kernels.empty()) views.write(subject.origin(), config, trace, result);
    }
    return result;
  }
};

}  // namespace

void add_run(CLI::App& app, Context& context) {
  const auto run = std::make_shared<RunCommand>(RunCommand{{context}});
  CLI::App* command =
      app.add_subcommand("run", "Simulate a CUDA program, a trace or a capture, and print a report");
  run->given.add_to(*command);
  run->gpu.add_to(*command);
  run->replay.add_to(*command);
  command->add_option("--json", run->json_path, "Also write the results as JSON")->type_name("FILE");
  command->add_option("--csv", run->csv_path, "Also write the metrics as CSV")->type_name("FILE");
  run->views.add_to(*command);
  command->footer(
      "Examples:\n  warpsim run traces/saxpy.wst\n  warpsim run --gpu a100 --set l2.size=20MiB gemm.cu -- "
      "512\n"
      "  warpsim run --json result.json -- ./app\n  warpsim run --html report.html traces/sgemm_tiled.wst");
  command->callback([run, &context] { context.status = run->run(); });
}

}  // namespace warpsim::cli
