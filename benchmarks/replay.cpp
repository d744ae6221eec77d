// How fast traces replay on one thread of an H100's model, from opening the file to the last metric. It ends
// with the geometric mean, and fails if stepping every cycle changes any result.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>
#include <map>

#include "frontend/tracing/tracer.hpp"
#include "sim/config/load.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/files.hpp"

using namespace warpsim;
namespace fs = std::filesystem;

namespace {

constexpr std::array kPrograms{"saxpy",      "strided_copy", "transpose",   "reduction",
                               "scan",       "histogram",    "stencil",     "pointer_chase",
                               "divergence", "sgemm_naive",  "sgemm_tiled", "wmma_gemm"};

struct Outcome {
  double per_second = 0;
  bool matches_stepping = false;
};

Outcome replay(benchmark::State& state, const std::string& name) {
  const TemporaryDirectory folder;
  const fs::path program = folder.path() / name;
  const fs::path path = folder.path() / "trace.wst";
  const config::Config gpu = config::load("h100");
  tracing::compile({WARPSIM_SOURCE_DIR "/validation/kernels/" + name + ".cu"}, gpu.architecture, {}, program);
  tracing::trace_program({program}, gpu, path, {.output = "/dev/null"});

  metrics::RunResult result;
  const std::clock_t start = std::clock();
  for ([[maybe_unused]] const auto iteration : state) result = gpu::simulate(trace::TraceReader(path), gpu);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  double instructions = 0;
  for (const metrics::KernelResult& kernel : result.kernels)
    instructions += kernel.metrics.at("smsp__inst_executed.sum");
  const Outcome outcome{instructions * static_cast<double>(state.iterations()) / seconds,
                        result == gpu::simulate(trace::TraceReader(path), gpu, {.step_every_cycle = true})};
  state.counters["instructions"] = instructions;
  state.counters["per_second"] = outcome.per_second;
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  std::map<std::string, Outcome> outcomes;
  for (const char* name : kPrograms) {
    benchmark::RegisterBenchmark(name,
                                 [&, name](benchmark::State& state) { outcomes[name] = replay(state, name); })
        ->Iterations(2)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 1;

  double logarithms = 0;
  bool all_match = true;
  for (const auto& [name, outcome] : outcomes) {
    logarithms += std::log(outcome.per_second);
    all_match &= outcome.matches_stepping;
    if (!outcome.matches_stepping) fmt::print("{}: stepping every cycle gives other results\n", name);
  }
  fmt::print("Geometric mean: {:.2f} million warp instructions a second\n",
             std::exp(logarithms / static_cast<double>(outcomes.size())) / 1e6);
  if (all_match) fmt::print("Stepping every cycle gives the same results.\n");
  return all_match ? 0 : 1;
}
