// How long `warpsim sweep` takes on two cores for 100 configs of a kernel of five million warp instructions.
// Usage: benchmark_sweep [TRACE]
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "sim/support/files.hpp"
#include "sim/support/process.hpp"

using namespace warpsim;

int main(int argc, char** argv) {
  const std::filesystem::path warpsim = std::filesystem::path(argv[0]).replace_filename("warpsim");
  benchmark::Initialize(&argc, argv);
  const std::string trace = argc > 1 ? argv[1] : WARPSIM_SOURCE_DIR "/traces/sgemm_tiled.wst";
  bool succeeded = true;
  const auto sweep = [&](benchmark::State& state) {
    const TemporaryDirectory folder;
    for ([[maybe_unused]] const auto iteration : state) {
      succeeded = run_process({warpsim, "sweep", trace, "--threads", "2", "--set", "sm.count=44..220:44",
                               "--set", "l2.size=10MiB..80MiB:x2", "--set", "dram.channels=20..100:20",
                               "--output", folder.path()},
                              {.capture_output = true})
                      .succeeded();
    }
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    state.counters["cpu_seconds"] = static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec);
  };
  benchmark::RegisterBenchmark("100_configs", sweep)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
  benchmark::RunSpecifiedBenchmarks();
  return succeeded ? 0 : 1;
}
