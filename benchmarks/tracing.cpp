// How fast programs are traced, and how large their traces are. The time is that of the whole program, with
// decoding and its host code; the rate counts only the processor time in which its kernels ran and were
// recorded.
#include <benchmark/benchmark.h>

#include <array>

#include "frontend/tracing/tracer.hpp"
#include "sim/config/load.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/reader.hpp"
#include "sim/trace/warp_cursor.hpp"

using namespace warpsim;
namespace fs = std::filesystem;

namespace {

constexpr std::array kPrograms{"saxpy",       "strided_copy",  "transpose",     "reduction",  "scan",
                               "histogram",   "stencil",       "pointer_chase", "divergence", "sgemm_naive",
                               "sgemm_tiled", "black_scholes", "nbody",         "spmv",       "bfs"};

double count_warp_instructions(const trace::TraceReader& trace) {
  std::uint64_t count = 0;
  trace::StepDetail detail;
  for (std::size_t number = 0; number < trace.commands().size(); ++number) {
    const trace::Command& command = trace.commands()[number];
    if (command.kind != trace::CommandKind::Launch) continue;
    const auto launch = trace.open_launch(number);
    for (std::uint32_t block = 0; block < command.launch.grid.count(); ++block) {
      for (unsigned warp = 0; warp < divide_up(command.launch.block.count(), isa::kWarpSize); ++warp) {
        trace::WarpCursor cursor;
        for (cursor.open(*launch, block, warp); cursor.advance(); ++count) cursor.read(detail);
      }
    }
  }
  return static_cast<double>(count);
}

void trace_program(benchmark::State& state, const std::string& name, std::vector<std::string> command) {
  const TemporaryDirectory folder;
  const fs::path program = folder.path() / name;
  const fs::path trace = folder.path() / "trace.wst";
  const config::Config gpu = config::load("h100");
  tracing::compile({WARPSIM_SOURCE_DIR "/validation/kernels/" + name + ".cu"}, gpu.architecture, {}, program);
  command.insert(command.begin(), program);

  double kernel_seconds = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    kernel_seconds += tracing::trace_program(command, gpu, trace, {.output = "/dev/null"}).kernel_seconds;
  }
  kernel_seconds /= static_cast<double>(state.iterations());
  const double instructions = count_warp_instructions(trace::TraceReader(trace));
  state.counters["instructions"] = instructions;
  state.counters["kernel_seconds"] = kernel_seconds;
  state.counters["per_second"] = instructions / kernel_seconds;
  state.counters["bytes_each"] = static_cast<double>(fs::file_size(trace)) / instructions;
}

void add(const std::string& label, const std::string& name, const std::vector<std::string>& arguments = {}) {
  benchmark::RegisterBenchmark(label.c_str(), trace_program, name, arguments)
      ->Iterations(3)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  for (const char* name : kPrograms) add(name, name);
  add("wmma_gemm_1024", "wmma_gemm", {"1024"});
  add("wgmma_gemm_2048", "wgmma_gemm", {"2048"});
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
