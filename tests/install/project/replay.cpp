#include <fmt/core.h>

#include "sim/config/load.hpp"
#include "sim/gpu/simulate.hpp"

// replay GPU TRACE
int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const warpsim::trace::TraceReader trace(argv[2]);
  for (const std::string policy : {"greedy_oldest", "slowest_first"}) {
    const auto config = warpsim::config::load(argv[1], {"sm.scheduler.policy=" + policy});
    fmt::print("{} {}\n", policy, warpsim::gpu::simulate(trace, config).kernels[0].cycles);
  }
}
