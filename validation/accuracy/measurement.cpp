#include "validation/accuracy/measurement.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"

namespace warpsim::validation {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uintmax_t kMaxFileBytes = 1 << 26;
constexpr int kMaxDepth = 16;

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

Measurement parse(const std::string& text) {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > kMaxDepth) throw InputError("it is nested more than {} deep", kMaxDepth);
    return true;
  });
  if (const unsigned version = json.at("format_version"); version != kMeasurementFormatVersion) {
    throw InputError("its format is version {}, and this warpsim reads version {}", version,
                     kMeasurementFormatVersion);
  }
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
  const std::string text = read_file(path, kMaxFileBytes);
  try {
    return parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError("{}: {}", path.string(), message.substr(message.find("] ") + 2));
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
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
