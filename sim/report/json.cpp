#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/config/parameters.hpp"
#include "sim/report/arithmetic.hpp"
#include "sim/report/cache_mode.hpp"
#include "sim/report/limiter.hpp"
#include "sim/report/remedies.hpp"
#include "sim/report/report.hpp"

namespace warpsim::report {
namespace {

using Json = nlohmann::ordered_json;

// Counts are printed without a fraction.
Json number(double value) {
  return value == std::floor(value) && std::abs(value) < 9e15 ? Json(static_cast<std::int64_t>(value))
                                                              : Json(value);
}

Json config_json(config::Config config) {
  Json result;
  for (const config::Parameter& parameter : config::parameters(config)) {
    const Json value = std::visit([](const auto* field) { return Json(*field); }, parameter.field);
    result[parameter.key] = value.is_number_float() ? number(value.get<double>()) : value;
  }
  return result;
}

Json children_json(const std::vector<metrics::ChildResult>& children) {
  Json list = Json::array();
  for (const metrics::ChildResult& child : children) {
    list.push_back({{"child", list.size() + 1},
                    {"parent", child.parent},
                    {"name", child.name},
                    {"grid", child.grid},
                    {"block", child.block},
                    {"start_cycle", child.start_cycle},
                    {"end_cycle", child.end_cycle},
                    {"instructions", child.instructions}});
  }
  return list;
}

Json kernel_json(const metrics::KernelResult& kernel, const config::Config& config) {
  Json metrics;
  for (const auto& [name, value] : kernel.metrics) metrics[name] = number(value);
  Json operations;
  for (const ArithmeticKind& kind : kArithmeticKinds)
    operations[std::string(kind.key)] = kernel.counters[kind.counter];
  Json counters;
  for (const auto& [name, count] : kernel.counters.by_name()) counters[name] = count;
  Json result{{"launch", kernel.launch},
              {"name", kernel.name},
              {"sass_hash", kernel.sass_hash},
              {"grid", kernel.grid},
              {"block", kernel.block},
              {"cycles", kernel.cycles},
              {"overhead_cycles", kernel.overhead_cycles},
              {"limiter", limiter(kernel, config)},
              {"advice", advice(kernel, config)},
              {"occupancy_limiter", kernel.occupancy_limiter},
              {"notes", kernel.notes},
              {"warp_cycles", kernel.warp_cycles},
              {"operations", operations},
              {"metrics", metrics},
              {"counters", counters}};
  if (kernel.device_runtime) result["children"] = children_json(kernel.device_runtime->children);
  if (kernel.is_substitute) result["substitute"] = true;
  if (kernel.warm_seconds) result["warm_seconds"] = *kernel.warm_seconds;
  return result;
}

}  // namespace

std::string json(const metrics::RunResult& run, const config::Config& config, const HostCost& host) {
  Json result{{"format_version", kJsonFormatVersion}, {"gpu", config.name}, {"config", config_json(config)}};
  if (run.flushed_caches) result["cache_control"] = cache_control(*run.flushed_caches);
  for (const metrics::KernelResult& kernel : run.kernels)
    result["kernels"].push_back(kernel_json(kernel, config));
  if (run.program_seconds) result["program_seconds"] = *run.program_seconds;
  if (run.interrupted) result["interrupted"] = true;
  result["host"] = {{"trace_seconds", host.trace_seconds},
                    {"replay_seconds", host.replay_seconds},
                    {"threads", host.threads}};
  return result.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpsim::report
