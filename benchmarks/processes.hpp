// What the benchmarks of whole processes share.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "frontend/tracing/tracer.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"

namespace warpsim::benchmarks {

using Words = std::vector<std::string>;

struct Cost {
  double cpu_seconds = 0, wall_seconds = 0, peak_megabytes = 0;
  std::string output;
};

/// Throws InputError if the command fails.
inline Cost cost_of(const Words& command, const std::filesystem::path& folder = {}) {
  const auto start = std::chrono::steady_clock::now();
  ProcessResult result =
      run_process(command, {.directory = folder, .capture_output = true, .capture_errors = true});
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  if (!result.succeeded())
    throw InputError("{} {}\n{}", fmt::join(command, " "), result.ending(), result.errors);
  return {result.cpu_seconds, wall.count(), static_cast<double>(result.peak_bytes) / 1e6,
          std::move(result.output)};
}

/// Runs warpsim `runs` times, and keeps the run that is the median by `measure`.
inline Cost warpsim(Words arguments, unsigned runs = 1, double Cost::* measure = &Cost::cpu_seconds) {
  arguments.insert(arguments.begin(), WARPSIM_BINARY_DIR "/bin/warpsim");
  std::vector<Cost> costs(runs);
  for (Cost& cost : costs) cost = cost_of(arguments);
  std::ranges::sort(costs, {}, measure);
  return costs[runs / 2];
}

/// The kernels of a file that `run --json` wrote.
inline nlohmann::json kernels_in(const std::filesystem::path& json) {
  return nlohmann::json::parse(read_file(json, 1 << 26)).at("kernels");
}

inline double instructions_of(const nlohmann::json& kernel) {
  return kernel.at("metrics").at("smsp__inst_executed.sum");
}

inline std::string build_kernels(unsigned architecture, const std::filesystem::path& folder) {
  tracing::compile({WARPSIM_SOURCE_DIR "/benchmarks/kernels.cu"}, architecture, {}, folder / "kernels");
  return folder / "kernels";
}

template <class Benchmark>
int run_main(Benchmark benchmark) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return benchmark();
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  }
}

}  // namespace warpsim::benchmarks
