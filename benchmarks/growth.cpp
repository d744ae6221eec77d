// Time and peak memory at ten times the grid and at ten times the loop, in tracing, import and replay on an
// H100, and the time from the source of a large matrix product to its report.
#include <array>

#include "benchmarks/processes.hpp"

using namespace warpsim;
using namespace warpsim::benchmarks;

namespace {

void growth() {
  const TemporaryDirectory folder;
  const std::string program = build_kernels(90, folder.path());
  const std::string trace = folder.path() / "trace.wst", exported = folder.path() / "exported";
  const std::string imported = folder.path() / "imported.wst", json = folder.path() / "result.json";
  fmt::print("Processor seconds and peak MB\n{:12}{:>13}{:>16}{:>16}{:>16}{:>20}\n", "", "instructions",
             "tracing", "import", "replay", "replay of import");
  for (const auto& [label, grids, loops] :
       {std::array{"base", "2", "1"}, {"10 x grid", "20", "1"}, {"10 x loop", "2", "10"}}) {
    const Cost tracing = benchmarks::warpsim({"trace", "-o", trace, "--", program, "mixed", grids, loops});
    benchmarks::warpsim({"convert", trace, "--to", "accel-sim", "-o", exported});
    const Cost import = benchmarks::warpsim({"convert", exported, "--to", "warpsim", "-o", imported});
    const Cost replay = benchmarks::warpsim({"run", "--threads", "1", "--json", json, trace});
    const Cost second = benchmarks::warpsim({"run", "--threads", "1", imported});
    fmt::print("{:12}{:13.0f}", label, instructions_of(kernels_in(json).at(0)));
    for (const Cost* cost : {&tracing, &import, &replay, &second})
      fmt::print("{:{}.2f}{:6.0f}", cost->cpu_seconds, cost == &second ? 14 : 10, cost->peak_megabytes);
    fmt::print("\n");
  }
}

void large_product() {
  const Cost cost =
      benchmarks::warpsim({"run", WARPSIM_SOURCE_DIR "/validation/kernels/wmma_gemm.cu", "--", "4096"});
  fmt::print(
      "wmma_gemm.cu at 4096, from source to report on every core: {:.1f} s, {:.1f} s of processor time\n",
      cost.wall_seconds, cost.cpu_seconds);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string part = argc > 1 ? argv[1] : "";
  return run_main([&] {
    if (!part.empty() && part != "growth" && part != "gemm")
      throw InputError("usage: benchmark_growth [growth|gemm]");
    if (part != "gemm") growth();
    if (part != "growth") large_product();
    return 0;
  });
}
