// How replay scales with threads, on a quiet machine and beside as many spinning threads as there are cores.
// It fails if any thread count changes a result. Usage: benchmark_threads [idle]
#include <atomic>
#include <cmath>
#include <thread>

#include "benchmarks/processes.hpp"
#include "sim/support/cores.hpp"

using namespace warpsim;
using namespace warpsim::benchmarks;

namespace {

struct Case {
  const char *kernel, *grids, *loops;
};

constexpr Case kCases[] = {{"fma_chains", "2", "16"}, {"sgemm_tiled", "2", "16"}, {"tensor_gemm", "4", "16"},
                           {"saxpy", "12", "1"},      {"gather", "12", "1"},      {"divergence", "2", "16"}};

class BusyMachine {
 public:
  BusyMachine() {
    while (threads_.size() < usable_cores()) {
      threads_.emplace_back([this] {
        while (!ended_.load(std::memory_order_relaxed)) {
        }
      });
    }
  }
  ~BusyMachine() {
    ended_ = true;
    for (std::thread& thread : threads_) thread.join();
  }

 private:
  std::atomic<bool> ended_ = false;
  std::vector<std::thread> threads_;
};

int benchmark(bool also_busy) {
  std::vector<unsigned> counts;
  for (unsigned threads = 2; threads < usable_cores(); threads *= 2) counts.push_back(threads);
  counts.push_back(std::max(2U, usable_cores()));

  const TemporaryDirectory folder;
  const std::string program = build_kernels(90, folder.path());
  const std::string trace = folder.path() / "trace.wst", json = folder.path() / "result.json";
  fmt::print("Speed-up over one thread, by wall time, on {} cores\n{:15}{:>12}", usable_cores(), "kernel",
             "1 thread, s");
  for (const unsigned threads : counts) fmt::print("{:8}", threads);
  fmt::print("{:>12}\n", also_busy ? fmt::format("{}, busy", counts.back()) : "");

  bool all_same = true;
  std::vector<double> products(counts.size() + (also_busy ? 1 : 0), 1);
  for (const Case& one : kCases) {
    benchmarks::warpsim({"trace", "-o", trace, "--", program, one.kernel, one.grids, one.loops});
    nlohmann::json expected;
    const auto seconds = [&](unsigned threads, unsigned runs) {
      const Cost cost = benchmarks::warpsim(
          {"run", "--threads", std::to_string(threads), "--json", json, trace}, runs, &Cost::wall_seconds);
      if (expected.is_null()) expected = kernels_in(json);
      all_same &= kernels_in(json) == expected;
      return cost.wall_seconds;
    };
    // Only short runs are noisy enough to need a median.
    const auto steady_seconds = [&](unsigned threads) {
      const double first = seconds(threads, 1);
      return first < 0.5 ? seconds(threads, 3) : first;
    };
    const double alone = steady_seconds(1);
    fmt::print("{:15}{:12.2f}", one.kernel, alone);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const double speed_up = alone / steady_seconds(counts[i]);
      products[i] *= speed_up;
      fmt::print("{:8.2f}", speed_up);
    }
    if (also_busy) {
      const BusyMachine busy;
      const double speed_up = seconds(1, 1) / seconds(counts.back(), 1);
      products.back() *= speed_up;
      fmt::print("{:12.2f}", speed_up);
    }
    fmt::print("\n");
  }
  fmt::print("{:27}", "geometric mean");
  for (std::size_t i = 0; i < products.size(); ++i)
    fmt::print("{:{}.2f}", std::pow(products[i], 1.0 / std::size(kCases)), i < counts.size() ? 8 : 12);
  fmt::print("\n{}\n", all_same ? "Every thread count gives the same results." : "The results differ.");
  return all_same ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  return run_main([&] { return benchmark(argc < 2 || argv[1] != std::string_view("idle")); });
}
