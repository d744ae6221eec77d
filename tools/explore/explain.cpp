#include "tools/explore/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/report/source_files.hpp"
#include "sim/support/text.hpp"
#include "tools/explore/hot_lines.hpp"
#include "tools/explore/run.hpp"
#include "tools/explore/trial.hpp"

namespace warpsim::explore {
namespace {

// Any change reorders requests, which alone moves a result by about this much.
constexpr double kNoticeable = 1.02;

struct Gain {
  const Relaxation* change = nullptr;
  double speed_up = 0;  // 0 if it failed
  std::string failure;
};

/// About one kernel, or about all of them.
struct Advice {
  std::string name;  // empty for all
  std::size_t launches = 0;
  double nanoseconds = 0, cycles = 0, fixed_cycles = 0;
  std::string limiter;
  std::vector<std::string> notes;
  std::vector<Gain> gains;  // the largest first, with broad changes after the others
  std::vector<HotLine> lines;
};

Advice advise(const std::string& name, const std::vector<Launch>& launches,
              const std::vector<Trial>& trials) {
  const metrics::Metrics sums = total(launches);
  const Launch& longest =
      *std::ranges::max_element(launches, {}, [](const Launch& launch) { return launch.metrics.at(kTime); });
  Advice advice{name, launches.size(), sums.at(kTime), sums.at(kCycles)};
  for (const Launch& launch : launches) advice.fixed_cycles += launch.fixed_cycles;
  if (!name.empty()) {
    advice.limiter = longest.limiter;
    advice.notes = longest.notes;
  }
  for (const Trial& trial : trials) {
    const auto time = trial.time_of(name);
    const std::string failure = trial.failure.empty() ? "the program no longer launches it" : trial.failure;
    advice.gains.push_back({&trial.change, time ? advice.nanoseconds / *time : 0, time ? "" : failure});
    if (!trial.notes.contains(name)) continue;
    for (const std::string& note : trial.notes.at(name)) {
      if (std::ranges::count(longest.notes, note) == 0)
        advice.notes.push_back(fmt::format("With {}: {}", trial.change.label, note));
    }
  }
  std::ranges::stable_sort(advice.gains, {},
                           [](const Gain& gain) { return std::pair(gain.change->broad, -gain.speed_up); });
  return advice;
}

std::vector<HotLine> lines_of(const Launch& launch, const trace::TraceReader& trace,
                              const metrics::RunResult& profiled, std::size_t most, const Subject& subject) {
  std::vector<const metrics::KernelResult*> launches;
  for (const metrics::KernelResult& result : profiled.kernels) {
    if (result.name == launch.name && result.sass_hash == launch.sass_hash) launches.push_back(&result);
  }
  const auto kernel = std::ranges::find_if(trace.kernels(), [&](const trace::Kernel& candidate) {
    return candidate.name == launch.name && trace::sass_hash(candidate) == launch.sass_hash;
  });
  return hot_lines(*kernel, launches, most, report::source_folders_near(subject.origin()));
}

std::string heading(const Advice& advice) {
  return fmt::format("{}: {}, {} cycles in {}; {:.0f}% is the fixed cost of launching.",
                     advice.name.empty() ? "All kernels" : kernel_label(advice.name),
                     shown(advice.nanoseconds, Format::Nanoseconds), shown(advice.cycles, Format::Count),
                     counted(static_cast<double>(advice.launches), "launch", "launches"),
                     100 * advice.fixed_cycles / advice.cycles);
}

std::string best_change(const Advice& advice) {
  const Gain& best = advice.gains.front();
  if (best.speed_up < kNoticeable) return "No single resource gains 2%.";
  return fmt::format("What helps most is {}: {:.2f}x.", best.change->label, best.speed_up);
}

std::string place_of(const HotLine& line) {
  if (line.file.empty()) return fmt::format("pc {:#x}", line.pc * isa::kInstructionBytes);
  return fmt::format("{}:{}", std::filesystem::path(line.file).filename().string(), line.line);
}

std::string advice_text(const Advice& advice, bool every_gain) {
  std::string text = fmt::format("{}\n  {}{}{}\n", printable(heading(advice)), advice.limiter,
                                 advice.limiter.empty() ? "" : " ", printable(best_change(advice)));
  for (const std::string& note : advice.notes) text += fmt::format("  Note: {}\n", printable(note));
  std::vector<Row> rows{{"One resource", "Speed-up"}};
  const double widest = std::max(1.0, std::ranges::max(advice.gains, {}, &Gain::speed_up).speed_up - 1);
  bool broad = false;
  for (const Gain& gain : advice.gains) {
    if (!every_gain && gain.speed_up < kNoticeable) continue;
    if (gain.change->broad && !std::exchange(broad, true)) rows.push_back({"Many resources at once"});
    const bool ran = gain.failure.empty();
    rows.push_back(
        {"  " + gain.change->label, ran ? fmt::format("{:.2f}x", gain.speed_up) : "failed",
         ran ? bar((gain.speed_up - 1) / widest) : gain.failure.substr(0, gain.failure.find('\n'))});
  }
  if (rows.size() > 1) text += "\n" + table("lrl", rows);
  rows = {{"Line", "Cycles lost", "Share", "Source, and why"}};
  for (const HotLine& line : advice.lines) {
    rows.push_back({place_of(line), shown(line.cycles, Format::Count),
                    shown(100 * line.share, Format::Percent), line.source.empty() ? line.sass : line.source});
    rows.push_back({"", "", "", "  " + line.why});
  }
  return advice.lines.empty() ? text : text + "\n" + table("lrrl", rows);
}

nlohmann::ordered_json advice_json(const Advice& advice) {
  using Json = nlohmann::ordered_json;
  Json changes = Json::array(), lines = Json::array();
  for (const Gain& gain : advice.gains) {
    changes.push_back(
        {{"label", gain.change->label}, {"settings", gain.change->settings}, {"broad", gain.change->broad}});
    changes.back().update(gain.failure.empty() ? Json{{"speed_up", gain.speed_up}}
                                               : Json{{"error", gain.failure}});
  }
  for (const HotLine& line : advice.lines) {
    lines.push_back({{"place", place_of(line)},
                     {"file", line.file},
                     {"line", line.line},
                     {"source", line.source},
                     {"sass", line.sass},
                     {"cycles", line.cycles},
                     {"share", line.share},
                     {"cycles_by_reason", line.cycles_by_reason},
                     {"why", line.why}});
  }
  return {{"name", advice.name},
          {"launches", advice.launches},
          {"nanoseconds", advice.nanoseconds},
          {"cycles", advice.cycles},
          {"summary", heading(advice)},
          {"limiter", advice.limiter},
          {"best", best_change(advice)},
          {"notes", advice.notes},
          {"changes", changes},
          {"lines", lines}};
}

}  // namespace

Answer explain(TraceSource& source, const config::Config& gpu, const gpu::Options& options,
               const std::vector<Relaxation>& relaxations, std::size_t most_lines) {
  constexpr std::size_t kMostKernelsInText = 5;
  gpu::Options profiling = options;
  profiling.profile_code = true;
  const metrics::RunResult profiled = source.simulate(gpu, profiling);
  const std::vector<Trial> trials = run_trials(source, gpu, options, relaxations);
  const trace::TraceReader trace(source.trace_for(gpu));
  const Run run = to_run(profiled, gpu);
  const auto kernels = by_kernel(run);

  const std::string title = fmt::format("What holds back {} on {}", source.subject().name, gpu.name);
  std::string text = printable(title) + "\n";
  const Advice whole = advise("", run.launches, trials);
  if (kernels.size() > 1) text += "\n" + advice_text(whole, true);
  nlohmann::ordered_json data{{"format_version", kFormatVersion},
                              {"trace", source.subject().name},
                              {"gpu", gpu.name},
                              {"all", advice_json(whole)}};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    Advice advice = advise(kernels[i][0].name, kernels[i], trials);
    advice.lines = lines_of(kernels[i][0], trace, profiled, most_lines, source.subject());
    data["kernels"].push_back(advice_json(advice));
    if (i < kMostKernelsInText) text += "\n" + advice_text(advice, kernels.size() == 1);
  }
  if (kernels.size() > kMostKernelsInText) {
    text += fmt::format("\n--json and --html have the {} shorter kernels too.\n",
                        kernels.size() - kMostKernelsInText);
  }
  return {text, title, data, "explain.js"};
}

}  // namespace warpsim::explore
