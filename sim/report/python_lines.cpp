#include "sim/report/python_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "sim/report/numbers.hpp"
#include "sim/support/text.hpp"

namespace warpsim::report {

std::vector<LineTime> python_line_times(const metrics::RunResult& run) {
  std::map<std::string, LineTime> by_line;
  double total = 0;
  for (const metrics::KernelResult& kernel : run.kernels) {
    const double nanoseconds = kernel.metrics.at("gpu__time_duration.sum");
    total += nanoseconds;
    by_line[kernel.python_line].nanoseconds += nanoseconds;
    ++by_line[kernel.python_line].launches;
  }
  if (by_line.size() == by_line.count("")) return {};
  std::vector<LineTime> times;
  times.reserve(by_line.size());
  for (const auto& [line, sum] : by_line)
    times.push_back({line, sum.launches, sum.nanoseconds, sum.nanoseconds / total});
  std::ranges::stable_sort(times, std::greater{}, &LineTime::nanoseconds);
  return times;
}

std::string python_lines_text(const metrics::RunResult& run) {
  constexpr std::size_t kMostRows = 15;
  const std::vector<LineTime> times = python_line_times(run);
  if (times.empty()) return "";
  std::string text = "By line of Python:\n    Share         Time  Launches  Line\n";
  for (const LineTime& time : times | std::views::take(kMostRows)) {
    text += fmt::format("  {:>6.1f}%{:>13}{:>10}  {}\n", 100 * time.share, time_text(time.nanoseconds),
                        time.launches,
                        time.line.empty() ? "None of yours, as in a backward pass" : printable(time.line));
  }
  if (times.size() > kMostRows) text += "  The JSON has the line of every launch.\n";
  return text + "\n";
}

}  // namespace warpsim::report
