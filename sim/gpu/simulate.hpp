#pragma once

#include <cstddef>
#include <functional>
#include <set>

#include "sim/config/config.hpp"
#include "sim/metrics/result.hpp"
#include "sim/trace/reader.hpp"

namespace warpsim::gpu {

struct Options {
  /// As ncu's --cache-control all: each kernel runs alone, on empty caches.
  bool flush_caches = true;
  /// The test oracle: no unit sleeps or runs ahead. Slow, with the same results.
  bool step_every_cycle = false;
  unsigned threads = 1;
  /// Also count by instruction, into KernelResult::instructions. Slower, with the same results.
  bool profile_code = false;
  /// These launches, numbered from 1, get those counts and a KernelResult::timeline.
  std::set<unsigned> recorded;
  metrics::Window window;
  /// Picks launches by number, from 1, and kernel. All of them if empty.
  std::function<bool(unsigned, const trace::Kernel&)> wanted;
  /// Called often with a launch's number and the share of its blocks that have finished.
  std::function<void(unsigned, const trace::Kernel&, double)> progress;
};

/// Throws InputError if the config names a scheduling or placement policy that does not exist.
void check_policies(const config::Config& config);

/// Replays a trace. Throws InputError if it cannot run on this GPU, or deadlocks.
metrics::RunResult simulate(const trace::TraceReader& trace, const config::Config& config,
                            const Options& options = {});

}  // namespace warpsim::gpu
