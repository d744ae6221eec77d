#include "validation/accuracy/measurement.hpp"

#include <cmath>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/format_version.hpp"
#include "sim/support/json.hpp"

namespace warpsim::validation {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uintmax_t kMaxFileBytes = 1 << 26;

Json kernel_json(const MeasuredKernel& kernel) {
  Json metrics = Json::object();
  for (const auto& [name, value] : kernel.metrics) {
    const bool is_count = value == std::floor(value) && std::abs(value) < 0x1p53;
    metrics[name] = is_count ? Json(static_cast<std::int64_t>(value)) : Json(value);
  }
  return {{"name", kernel.name},
          {"sass_hash", kernel.sass_hash},
          {"grid", kernel.grid},
          {"block", kernel.block},
          {"cycles", kernel.cycles},
          {"cycles_by_run", kernel.cycles_by_run},
          {"instructions_by_run", kernel.instructions_by_run},
          {"metrics", metrics}};
}

MeasuredKernel read_kernel(const Json& json) {
  MeasuredKernel kernel{.name = json.at("name"),
                        .sass_hash = json.at("sass_hash"),
                        .grid = json.at("grid"),
                        .block = json.at("block"),
                        .cycles = json.at("cycles"),
                        .cycles_by_run = json.at("cycles_by_run"),
                        .instructions_by_run = json.at("instructions_by_run")};
  if (!json.at("cycles").is_number_unsigned() || kernel.cycles == 0) {
    throw InputError("the cycles of {} are not a positive whole number", kernel.name);
  }
  for (const auto& metric : json.at("metrics").items()) kernel.metrics[metric.key()] = metric.value();
  return kernel;
}

Measurement parse(const Json& json) {
  require_format_version("measurement", json.at("format_version").dump(), kMeasurementFormatVersion);
  Measurement measurement{{.card = json.at("card"),
                           .driver = json.at("driver"),
                           .nvcc = json.at("nvcc"),
                           .ncu = json.at("ncu"),
                           .date = json.at("date"),
                           .profilers = json.at("profilers"),
                           .empty_kernel_cycles = json.at("empty_kernel_cycles")}};
  for (const Json& kernel : json.at("kernels")) measurement.kernels.push_back(read_kernel(kernel));
  if (measurement.kernels.empty()) throw InputError("it lists no kernel");
  return measurement;
}

}  // namespace

Measurement read_measurement(const std::filesystem::path& path) {
  return read_json<Json>(path, kMaxFileBytes, parse);
}

void write_measurement(const std::filesystem::path& path, const Measurement& measurement) {
  const Conditions& conditions = measurement.conditions;
  Json json = {{"format_version", kMeasurementFormatVersion},
               {"card", conditions.card},
               {"driver", conditions.driver},
               {"nvcc", conditions.nvcc},
               {"ncu", conditions.ncu},
               {"date", conditions.date},
               {"profilers", conditions.profilers},
               {"empty_kernel_cycles", conditions.empty_kernel_cycles},
               {"kernels", Json::array()}};
  for (const MeasuredKernel& kernel : measurement.kernels) json["kernels"].push_back(kernel_json(kernel));
  write_file(path, json.dump(1) + '\n');
}

}  // namespace warpsim::validation
