// Gathering a sweep's results, and what the terminal shows of them.
#include "tools/explore/sweep/results.hpp"

#include <algorithm>
#include <cmath>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::explore {
namespace {

std::vector<double> key_values(std::span<const Launch> launches) {
  const metrics::Metrics sums = total(launches);
  std::vector<double> values;
  for (const KeyMetric& metric : key_metrics()) {
    const auto found = sums.find(metric.name);
    values.push_back(found == sums.end() ? NAN : found->second);
  }
  return values;
}

}  // namespace

Results::Results(const Plan& plan, const Store& store) : plan_(plan), store_(store), notes_(plan.notes()) {
  for (const Point& point : plan.points()) gather(point);
}

void Results::gather(const Point& point) {
  Outcome& outcome = outcomes_.emplace_back();
  const std::optional<Run> run = store_.result(point.key);
  if (!run) {
    outcome.failure =
        point.refusal.empty() ? store_.failure(point.key) : Failure{Failure::kOfInput, point.refusal};
    return;
  }
  outcome.all = key_values(run->launches);
  for (const std::vector<Launch>& launches : by_kernel(*run))
    outcome.by_kernel[launches[0].name] = key_values(launches);
  for (const Launch& launch : run->launches) {
    for (const auto& metric : launch.metrics) metric_names_.insert(metric.first);
    for (const std::string& note : launch.notes)
      notes_.insert(fmt::format("{}: {}", plan_.sweep().subjects[point.subject].name, note));
  }
}

std::optional<std::size_t> Results::baseline(std::size_t subject) const {
  std::vector<std::size_t> usual(plan_.sweep().axes.size());
  for (std::size_t axis = 0; axis < usual.size(); ++axis) usual[axis] = plan_.usual_value(axis);
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    const Point& point = plan_.points()[i];
    if (point.subject != subject || outcomes_[i].all.empty()) continue;
    if (point.values == usual) return i;
    if (!first) first = i;
  }
  return first;
}

std::string Results::text() const {
  constexpr std::size_t kMostRows = 200, kMostNotes = 10;
  const Sweep& sweep = plan_.sweep();
  Row heading{"Trace", "GPU"};
  for (const Axis& axis : sweep.axes) heading.push_back(axis.name);
  heading.insert(heading.end(), {"Time", "Cycles", "Speed-up"});
  std::vector<Row> rows{heading};
  std::optional<std::size_t> base;
  for (std::size_t i = 0; i < std::min(outcomes_.size(), kMostRows); ++i) {
    const Point& point = plan_.points()[i];
    if (i == 0 || point.subject != plan_.points()[i - 1].subject) base = baseline(point.subject);
    Row& row = rows.emplace_back(Row{sweep.subjects[point.subject].name, plan_.gpu(point.gpu).name});
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
      row.push_back(sweep.axes[axis].values[point.values[axis]]);
    const Outcome& outcome = outcomes_[i];
    if (outcome.all.empty() || !base) {
      const std::string error = outcome.error();
      row.insert(row.end(), {outcome.status(), "", "", error.substr(0, error.find('\n'))});
      continue;
    }
    row.insert(row.end(), {shown(outcome.all[0], Format::Nanoseconds), shown(outcome.all[1], Format::Count),
                           fmt::format("{:.2f}x", outcomes_[*base].all[0] / outcome.all[0]),
                           i == base ? "the baseline" : ""});
  }
  std::string text = table("ll" + std::string(sweep.axes.size() + 3, 'r') + "l", rows);
  if (outcomes_.size() > kMostRows) text += fmt::format("  and {} more\n", outcomes_.size() - kMostRows);
  std::size_t notes = 0;
  for (const std::string& note : notes_) {
    if (notes++ < kMostNotes) text += fmt::format("Note: {}\n", printable(note));
  }
  return text;
}

void Results::throw_if_incomplete() const {
  const auto missing =
      std::ranges::count_if(outcomes_, [](const Outcome& outcome) { return outcome.all.empty(); });
  if (missing == 0) return;
  const std::string summary = fmt::format("{} of {} points have no result", missing, outcomes_.size());
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    const std::optional<Failure>& failure = outcomes_[i].failure;
    if (!failure) continue;
    const std::string message =
        fmt::format("{}; {}: {}", summary, plan_.describe(plan_.points()[i]), failure->message);
    if (failure->status == Failure::kOfInput) throw InputError("{}", message);
    if (failure->status == Failure::kOfProgram) throw ProgramError("{}", message);
    throw std::runtime_error(message);
  }
  throw InputError("{} yet", summary);
}

}  // namespace warpsim::explore
