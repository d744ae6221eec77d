// A sweep's CSV, JSON and page.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/config/parameters.hpp"
#include "sim/report/page.hpp"
#include "sim/report/report.hpp"
#include "sim/support/files.hpp"
#include "tools/explore/answer.hpp"
#include "tools/explore/sweep/results.hpp"
#include "web/explore.hpp"

namespace warpsim::explore {
namespace {

using Json = nlohmann::ordered_json;

/// By key, in bytes, hertz, seconds or cycles, as in the config of `run --json`.
Json settings_of(const Plan& plan, const Point& point) {
  config::Config config = plan.config_of(point);
  const std::vector<config::Parameter> parameters = config::parameters(config);
  Json settings = Json::object();
  for (const Axis& axis : plan.sweep().axes) {
    for (const std::string& key : axis.keys)
      settings[key] = std::visit([](const auto* field) { return Json(*field); }, find(parameters, key).field);
  }
  return settings;
}

std::string setting_cell(const Json& value) {
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());
  if (value.is_string()) return report::csv_cell(value.get<std::string>());
  return value.is_array() ? report::csv_cell(value.dump()) : value.dump();
}

// Numbers place the values on a curve's axis, if they all are absolute or all multiples.
Json dimension_of(const Plan& plan, std::size_t number) {
  const Axis& axis = plan.sweep().axes[number];
  config::Config any;
  const config::Parameter parameter = find(config::parameters(any), axis.keys[0]);
  std::vector<double> factors, amounts;
  for (const std::string& value : axis.values) {
    if (!parameter.number()) break;
    const auto factor = config::parse_factor(value);
    (factor ? factors : amounts).push_back(factor ? *factor : config::parse_quantity(value, parameter.unit));
  }
  Json dimension{{"name", axis.name}, {"labels", axis.values}, {"usual", plan.usual_value(number)}};
  if (factors.empty() != amounts.empty()) dimension["numbers"] = factors.empty() ? amounts : factors;
  return dimension;
}

}  // namespace

void Results::write_csv(const std::filesystem::path& path) const {
  OutputFile file(path);
  std::string heading = "trace,gpu,";
  for (const Axis& axis : plan_.sweep().axes) heading += fmt::format("{},", fmt::join(axis.keys, ","));
  heading += "status,error,launch,name,cycles";
  for (const std::string& name : metric_names_) heading += "," + name;
  file.write(heading + "\n");
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    const Point& point = plan_.points()[i];
    std::string start = fmt::format("{},{},", report::csv_cell(plan_.sweep().subjects[point.subject].name),
                                    report::csv_cell(plan_.gpu(point.gpu).name));
    for (const Json& value : settings_of(plan_, point)) start += setting_cell(value) + ",";
    start += fmt::format("{},{}", outcomes_[i].status(),
                         outcomes_[i].failure ? report::csv_cell(outcomes_[i].error()) : "");
    if (outcomes_[i].all.empty()) {
      file.write(start + std::string(3 + metric_names_.size(), ',') + "\n");
      continue;
    }
    for (const Launch& launch : read_run(store_.result_file(point.key)).launches) {
      std::string row = fmt::format("{},{},{},{}", start, launch.number, report::csv_cell(launch.name),
                                    launch.metrics.at(kCycles));
      for (const std::string& name : metric_names_) {
        const auto metric = launch.metrics.find(name);
        row += metric == launch.metrics.end() ? "," : fmt::format(",{}", metric->second);
      }
      file.write(row + "\n");
    }
  }
  file.commit();
}

void Results::write_json(const std::filesystem::path& path) const {
  OutputFile file(path);
  file.write(fmt::format(R"({{"format_version": {}, "cache_control": {}, "points": [)", kFormatVersion,
                         dump(plan_.sweep().cache_control)));
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    const Point& point = plan_.points()[i];
    Json entry{{"trace", plan_.sweep().subjects[point.subject].name},
               {"gpu", plan_.gpu(point.gpu).name},
               {"settings", settings_of(plan_, point)},
               {"status", outcomes_[i].status()}};
    if (outcomes_[i].failure) entry["error"] = outcomes_[i].error();
    if (!outcomes_[i].all.empty()) {
      Json run = Json::parse(read_file(store_.result_file(point.key), kMaxResultBytes));
      entry.update({{"key", point.key},
                    {"nanoseconds", outcomes_[i].all[0]},
                    {"cycles", static_cast<std::uint64_t>(outcomes_[i].all[1])}});
      if (run.contains("program_seconds")) entry["program_seconds"] = run["program_seconds"];
      entry["kernels"] = std::move(run["kernels"]);
    }
    file.write((i == 0 ? "\n" : ",\n") + dump(entry, -1));
  }
  file.write("\n]}\n");
  file.commit();
}

std::string Results::page() const {
  const Sweep& sweep = plan_.sweep();
  Json traces{{"name", "Trace"}, {"usual", 0}}, gpus{{"name", "GPU"}, {"usual", 0}};
  Json data{{"notes", notes_}, {"kernels", Json::array()}};
  for (std::size_t i = 0; i < sweep.subjects.size(); ++i) {
    traces["labels"].push_back(sweep.subjects[i].name);
    const auto base = baseline(i);
    data["baselines"].push_back(base ? Json(*base) : Json());
  }
  for (std::size_t i = 0; i < sweep.gpus.size(); ++i) gpus["labels"].push_back(plan_.gpu(i).name);
  data["dimensions"] = Json::array({traces, gpus});
  for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
    data["dimensions"].push_back(dimension_of(plan_, axis));
  for (const KeyMetric& metric : key_metrics())
    data["metrics"].push_back({{"label", metric.label}, {"format", format_name(metric.format)}});

  std::map<std::string, std::string> kernel_numbers;
  for (const Outcome& outcome : outcomes_) {
    Json point{{"status", outcome.status()}, {"error", outcome.error()}, {"all", outcome.all}};
    for (const auto& [name, values] : outcome.by_kernel) {
      const auto [entry, is_new] = kernel_numbers.try_emplace(name, std::to_string(kernel_numbers.size()));
      if (is_new) data["kernels"].push_back(kernel_label(name));
      point[entry->second] = values;
    }
    data["points"].push_back(std::move(point));
  }
  const std::string what =
      sweep.subjects.size() == 1 ? sweep.subjects[0].name : fmt::format("{} traces", sweep.subjects.size());
  return report::page("Sweep of " + what, data, {web::explore::explore_js, web::explore::sweep_js});
}

}  // namespace warpsim::explore
