#include <nlohmann/json.hpp>

#include "validation/accuracy/report.hpp"

namespace warpsim::validation {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned kFormatVersion = 1;

Json kernel_json(const Program& program, const KernelComparison& kernel) {
  Json metrics = Json::object();
  for (const auto& [name, value] : kernel.measured.metrics) metrics[name]["measured"] = value;
  for (const auto& [name, value] : kernel.simulated.metrics) metrics[name]["simulated"] = value;
  return {{"program", program.name},
          {"suite", to_string(program.suite)},
          {"family", program.family},
          {"launch", kernel.simulated.launch},
          {"name", kernel.simulated.name},
          {"measured", kernel.measured.cycles},
          {"simulated", kernel.simulated.cycles},
          {"error", kernel.error()},
          {"same_sass", kernel.same_sass()},
          {"in_mean", kernel.judged()},
          {"polls_or_races", kernel.races},
          {"wrong_counts", kernel.wrong_counts},
          {"metrics", metrics}};
}

}  // namespace

std::string to_json(const Validation& validation) {
  const std::vector<std::string> objections = validation.objections();
  Json json = {
      {"format_version", kFormatVersion}, {"gpu", validation.gpu},      {"tolerance", validation.tolerance},
      {"passed", objections.empty()},     {"objections", objections},   {"unmeasured", validation.unmeasured},
      {"other_launches", Json::object()}, {"summaries", Json::array()}, {"kernels", Json::array()}};
  for (const Summary& summary : validation.summaries()) {
    json["summaries"].push_back({{"suite", to_string(summary.suite)},
                                 {"family", summary.family.empty() ? Json() : Json(summary.family)},
                                 {"kernels", summary.kernels},
                                 {"mean", summary.mean},
                                 {"worst", summary.worst},
                                 {"mean_net_of_launch", summary.mean_net_of_launch}});
  }
  for (const ProgramComparison& comparison : validation.programs) {
    if (!comparison.other_launches.empty())
      json["other_launches"][comparison.program.name] = comparison.other_launches;
    for (const auto& kernel : comparison.kernels)
      json["kernels"].push_back(kernel_json(comparison.program, kernel));
  }
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace warpsim::validation
