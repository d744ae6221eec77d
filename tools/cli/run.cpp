#include <chrono>
#include <memory>
#include <optional>
#include <regex>

#include "sim/gpu/simulate.hpp"
#include "sim/report/report.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/workload.hpp"

namespace warpsim::cli {
namespace {

using LaunchFilter = std::function<bool(unsigned, const trace::Kernel&)>;

LaunchFilter parse_filter(const std::string& text) {
  if (text.empty()) return {};
  if (std::regex_match(text, std::regex("[0-9]{1,9}(-[0-9]{1,9})?"))) {
    const auto range = split(text, "-");
    const auto first = parse_integer(range.front()), last = parse_integer(range.back());
    return [=](unsigned number, const trace::Kernel&) { return number >= first && number <= last; };
  }
  try {
    return [pattern = std::regex(text)](unsigned, const trace::Kernel& kernel) {
      return std::regex_search(kernel.name, pattern);
    };
  } catch (const std::regex_error& error) {
    throw InputError("--kernel '{}' is not a regular expression: {}", text, error.what());
  }
}

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct RunCommand {
  Workload workload;
  GpuOptions gpu;
  std::string cache_control = "all";
  std::string kernel, json_path, csv_path;
  unsigned threads = 1;

  void run() const {
    std::filesystem::path path = workload.given_trace();
    const config::Config config = gpu.load();
    gpu::Options options{
        .flush_caches = cache_control == "all", .threads = threads, .wanted = parse_filter(kernel)};
    if (!json_path.empty() && json_path == csv_path) throw InputError("--json and --csv name the same file");
    check_output(json_path);
    check_output(csv_path);

    const TemporaryDirectory folder;
    report::HostCost host{.threads = threads};
    if (path.empty()) {
      path = folder.path() / "program.wst";
      host.trace_seconds = seconds_of([&] { workload.trace(config, path); });
    }
    metrics::RunResult result;
    host.replay_seconds = seconds_of([&] {
      ProgressLine line;
      if (ProgressLine::is_visible()) {
        options.progress = [&](unsigned launch, const trace::Kernel& running, double share) {
          line.update(launch, running.name, share);
        };
      }
      result = gpu::simulate(trace::TraceReader(path), config, options);
    });

    if (!json_path.empty()) write_file(json_path, report::json(result, config, host));
    if (!csv_path.empty()) write_file(csv_path, report::csv(result));
    std::fputs(report::text(result, config, host).c_str(), stdout);
  }

  // Before the run, so that a path that cannot be written does not cost all of it.
  void check_output(const std::string& path) const {
    if (path.empty() || std::filesystem::is_fifo(path)) return;
    workload.protect_inputs(path);
    const OutputFile abandoned(path);
  }
};

}  // namespace

void add_run(CLI::App& app, Context& context) {
  const auto run = std::make_shared<RunCommand>(RunCommand{Workload(context)});
  CLI::App* command = app.add_subcommand("run", "Simulate a trace, CUDA sources or a CUDA program");
  run->workload.add_to(*command,
                       "A trace or CUDA sources; after --, their arguments, or a program and its arguments");
  run->gpu.add_to(*command);
  command
      ->add_option("--cache-control", run->cache_control,
                   "all: each kernel runs alone on empty caches; none: caches stay warm and streams overlap")
      ->transform(CLI::IsMember({"all", "none"}, CLI::ignore_case))
      ->capture_default_str();
  command->add_option("--kernel", run->kernel, "Only the launches with this name, or these numbers (from 1)")
      ->type_name("REGEX|N[-M]");
  command->add_option("--threads", run->threads, "Host threads for replay; results do not depend on it")
      ->check(CLI::Range(1, 256))
      ->capture_default_str();
  command->add_option("--json", run->json_path, "Also write the results as JSON")->type_name("FILE");
  command->add_option("--csv", run->csv_path, "Also write the metrics as CSV")->type_name("FILE");
  command->footer(
      "Examples:\n  warpsim run traces/saxpy.wst\n  warpsim run --gpu a100 --set l2.size=20MiB gemm.cu -- "
      "512\n"
      "  warpsim run --json result.json -- ./app");
  command->callback([run] { run->run(); });
}

}  // namespace warpsim::cli
