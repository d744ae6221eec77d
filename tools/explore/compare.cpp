#include "tools/explore/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/config/parameters.hpp"
#include "sim/report/cache_mode.hpp"
#include "sim/support/text.hpp"
#include "tools/explore/gap.hpp"
#include "web/explore.hpp"

namespace warpsim::explore {
namespace {

using Json = nlohmann::ordered_json;

std::string duration(double nanoseconds) { return shown(nanoseconds, Format::Nanoseconds); }
std::string times(double speed_up) { return fmt::format("{:.2f}x", speed_up); }
std::string change(double a, double b) { return a == 0 ? "" : fmt::format("{:+.1f}%", 100 * (b / a - 1)); }

/// Each step adds a part to both the text and the data.
class Comparison {
 public:
  Comparison(const Side& a, const Side& b)
      : a_(a),
        b_(b),
        total_a_(total(a.run.launches)),
        total_b_(total(b.run.launches)),
        causes_(time_by_cause(a.run.launches, b.run.launches)) {}

  void add_cache_modes() {
    const auto mode = [](const Side& side) {
      return std::string(side.run.flushed_caches ? report::cache_sentence(*side.run.flushed_caches)
                                                 : "The result does not say whether caches were flushed.");
    };
    const std::vector conditions =
        mode(a_) == mode(b_) ? std::vector{mode(a_)} : std::vector{"In A: " + mode(a_), "In B: " + mode(b_)};
    text_ += fmt::format("{}\n\n", fmt::join(conditions, "\n"));
    data_["conditions"] = conditions;
  }

  void add_sides() {
    for (const Side* side : {&a_, &b_}) {
      const std::vector<Launch>& launches = side->run.launches;
      const Launch& longest = *std::ranges::max_element(
          launches, {}, [](const Launch& launch) { return launch.metrics.at(kTime); });
      const std::string what =
          launches.size() == 1 ? kernel_label(longest.name) : fmt::format("{} launches", launches.size());
      const std::string limiter =
          launches.size() == 1 || longest.limiter.empty()
              ? longest.limiter
              : fmt::format("The longest, {}: {}", kernel_label(longest.name), longest.limiter);
      const char* letter = side == &a_ ? "A" : "B";
      text_ += printable(fmt::format("{}: {}, {}", letter, side->label, what)) + "\n";
      if (!limiter.empty()) text_ += fmt::format("   {}\n", printable(limiter));
      for (const std::string& remedy : longest.advice) text_ += fmt::format("   {}\n", printable(remedy));
      data_[to_lower(letter)] = {{"label", side->label},     {"measured", side->run.measured},
                                 {"launched", what},         {"limiter", limiter},
                                 {"advice", longest.advice}, {"metrics", side == &a_ ? total_a_ : total_b_}};
    }
  }

  void add_finding() {
    const double a = total_a_.at(kTime), b = total_b_.at(kTime);
    std::string finding =
        fmt::format("B takes {} and A {}: a speed-up of {} ({} cycles).", duration(b), duration(a),
                    times(a / b), change(total_a_.at(kCycles), total_b_.at(kCycles)));
    const auto main = std::ranges::max_element(
        causes_, {}, [&](const Difference& cause) { return (cause.b - cause.a) * (b - a); });
    if (std::abs(b / a - 1) >= 0.005) {
      finding += fmt::format(" B spends {} {} {}.", duration(std::abs(main->b - main->a)),
                             b < a ? "less" : "more", main->meaning);
    }
    text_ += fmt::format("\n{}\n", finding);
    for (const std::string& note : notes()) text_ += fmt::format("Note: {}\n", printable(note));
    data_.update({{"speed_up", a / b}, {"finding", finding}, {"notes", notes()}});
  }

  void add_settings() {
    std::vector<Row> rows{{"Setting", "A", "B"}};
    data_["settings"] = Json::array();
    for (const auto& [key, value] : a_.run.settings) {
      const auto other = b_.run.settings.find(key);
      if (other == b_.run.settings.end() || other->second == value) continue;
      rows.push_back({key, value, other->second});
      data_["settings"].push_back({{"key", key}, {"a", value}, {"b", other->second}});
    }
    add_table("lll", rows);
  }

  void add_steps(std::vector<Trial> steps) {
    const auto speed_up = [&](const Trial& step) {
      return total_a_.at(kTime) / step.time_of().value_or(INFINITY);
    };
    std::ranges::stable_sort(steps, std::greater{}, [&](const Trial& step) {
      return step.failure.empty() ? std::abs(std::log(speed_up(step))) : -1;
    });
    std::vector<Row> rows{{"A with one change from B", "Speed-up"}};
    data_["steps"] = Json::array();
    for (const Trial& step : steps) {
      const bool ran = step.failure.empty();
      rows.push_back({step.change.label, ran ? times(speed_up(step)) : "failed",
                      step.failure.substr(0, step.failure.find('\n'))});
      data_["steps"].push_back({{"label", step.change.label}, {"settings", step.change.settings}});
      data_["steps"].back().update(ran ? Json{{"speed_up", speed_up(step)}} : Json{{"error", step.failure}});
    }
    add_table("lrl", rows);
  }

  void add_causes() {
    const double longer = std::max(total_a_.at(kTime), total_b_.at(kTime));
    std::vector<Row> rows{{"Where the time goes", "A", "B", "B - A"}};
    for (const Difference& cause : causes_) {
      data_["nanoseconds_by_cause"].push_back(
          {{"name", cause.name}, {"meaning", cause.meaning}, {"a", cause.a}, {"b", cause.b}});
      if (std::max(cause.a, cause.b) < 0.01 * longer) continue;
      rows.push_back({cause.name, duration(cause.a), duration(cause.b),
                      (cause.b > cause.a ? "+" : "") + duration(cause.b - cause.a), cause.meaning});
    }
    add_table("lrrrl", rows);
  }

  void add_factors() {
    std::vector<Row> rows{{"Without launch overhead", "A", "B", "Speed-up"}};
    data_["factors"] = Json::array();
    for (const Factor& factor : speed_up_factors(a_.run.launches, b_.run.launches)) {
      rows.push_back({factor.name, shown(factor.a, Format::Number), shown(factor.b, Format::Number),
                      times(factor.speed_up)});
      data_["factors"].push_back(
          {{"name", factor.name}, {"a", factor.a}, {"b", factor.b}, {"speed_up", factor.speed_up}});
    }
    add_table("lrrr", rows);
  }

  void add_metrics() {
    std::vector<Row> rows{{"Metric", "A", "B", "Change"}};
    for (const KeyMetric& metric : key_metrics()) {
      const auto a = total_a_.find(metric.name), b = total_b_.find(metric.name);
      if (a == total_a_.end() || b == total_b_.end() || (a->second == 0 && b->second == 0)) continue;
      rows.push_back({std::string(metric.label), shown(a->second, metric.format),
                      shown(b->second, metric.format), change(a->second, b->second)});
      data_["key_metrics"].push_back(
          {{"label", metric.label}, {"name", metric.name}, {"format", format_name(metric.format)}});
    }
    add_table("lrrr", rows);
  }

  void add_kernels() {
    constexpr std::size_t kMostInText = 20;
    std::map<std::string, Difference> by_name;
    for (const Launch& launch : a_.run.launches) by_name[launch.name].a += launch.metrics.at(kTime);
    for (const Launch& launch : b_.run.launches) by_name[launch.name].b += launch.metrics.at(kTime);
    std::vector<std::pair<std::string, Difference>> kernels(by_name.begin(), by_name.end());
    std::ranges::stable_sort(kernels, std::greater{},
                             [](const auto& kernel) { return std::abs(kernel.second.b - kernel.second.a); });
    std::vector<Row> rows{{"Kernel", "A", "B", "Speed-up"}};
    for (const auto& [name, time] : kernels) {
      data_["kernels"].push_back(
          {{"name", name}, {"label", kernel_label(name)}, {"a", time.a}, {"b", time.b}});
      if (rows.size() > kMostInText) continue;
      rows.push_back({kernel_label(name), time.a > 0 ? duration(time.a) : "-",
                      time.b > 0 ? duration(time.b) : "-",
                      time.a > 0 && time.b > 0 ? times(time.a / time.b) : ""});
    }
    if (a_.run.launches.size() + b_.run.launches.size() > 2) add_table("lrrr", rows);
  }

  Answer answer() const {
    return {text_, fmt::format("{} against {}", b_.label, a_.label), data_, web::explore::compare_js};
  }

 private:
  void add_table(std::string_view alignment, const std::vector<Row>& rows) {
    if (rows.size() > 1) text_ += "\n" + table(alignment, rows);
  }

  std::set<std::string> notes() const {
    std::set<std::string> notes;
    for (const Side* side : {&a_, &b_}) {
      const char* letter = side == &a_ ? "A" : "B";
      if (side->run.interrupted)
        notes.insert(fmt::format("{} was interrupted, so some of its launches are missing.", letter));
      for (const Launch& launch : side->run.launches) {
        for (const std::string& note : launch.notes) notes.insert(fmt::format("{}: {}", letter, note));
      }
    }
    if (a_.run.measured == b_.run.measured) return notes;
    const auto hashes = [](const Side& side) {
      std::multiset<std::string> all;
      for (const Launch& launch : side.run.launches) all.insert(launch.sass_hash);
      return all;
    };
    if (hashes(a_) != hashes(b_))
      notes.insert("The measured launches or their SASS are not those that were simulated.");
    return notes;
  }

  const Side &a_, &b_;
  metrics::Metrics total_a_, total_b_;
  std::vector<Difference> causes_;
  std::string text_;
  Json data_{{"format_version", kFormatVersion}};
};

// Keys that only work together are in one group.
std::string group_of(const std::string& key) {
  if (key.starts_with("sm.shared.") || key.starts_with("l1.")) return "L1 and shared memory";
  if (key == "clocks.dram" || key.starts_with("dram.")) return "DRAM";
  if (key == "clocks.l2" || key.starts_with("l2.") || key.starts_with("gpc.") || key.starts_with("crossbar."))
    return "L2 and crossbar";
  if (key.starts_with("clocks.")) return "SM clock";
  if (key.starts_with("sm.pipes.tensor.") || key.starts_with("sm.wgmma.")) return "Tensor Cores";
  if (key.starts_with("sm.pipes.")) return "pipes";
  if (key == "sm.count") return "SM count";
  return key.starts_with("sm.") ? "other parts of the SM" : key.substr(0, key.find('.')) + " keys";
}

}  // namespace

std::vector<Relaxation> steps_between(config::Config a, config::Config b) {
  constexpr std::size_t kMostKeys = 8;
  const std::vector<config::Parameter> before = config::parameters(a), after = config::parameters(b);
  std::vector<Relaxation> keys;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::string& key = before[i].key;
    if (before[i].text() == after[i].text() || key == "product" || key == "dram.size" ||
        key.starts_with("host."))
      continue;
    keys.push_back({key, {key + "=" + after[i].text()}});
  }
  if (keys.size() <= kMostKeys) return keys;
  std::vector<Relaxation> groups;
  for (const Relaxation& key : keys) {
    const std::string name = key.label == "architecture" ? key.label : group_of(key.label);
    auto group = std::ranges::find(groups, name, &Relaxation::label);
    if (group == groups.end()) group = groups.insert(group, {name});
    group->settings.push_back(key.settings[0]);
  }
  return groups;
}

Answer compare(Side a, Side b, std::vector<Trial> steps) {
  // An empty kernel's cycles are more than the simulated overhead, which would show as a difference.
  if (a.run.measured != b.run.measured) {
    const double fixed = (a.run.measured ? b : a).run.launches[0].fixed_cycles;
    for (Launch& launch : (a.run.measured ? a : b).run.launches) launch.fixed_cycles = fixed;
  }
  Comparison comparison(a, b);
  comparison.add_cache_modes();
  comparison.add_sides();
  comparison.add_finding();
  comparison.add_settings();
  comparison.add_steps(std::move(steps));
  comparison.add_kernels();
  comparison.add_causes();
  comparison.add_factors();
  comparison.add_metrics();
  return comparison.answer();
}

}  // namespace warpsim::explore
