#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "sim/gpu/simulate.hpp"

namespace warpsim::views {

/// A launch as the trace describes it.
struct Launched {
  const trace::Launch& launch;
  const trace::Kernel& kernel;
};

/// A finished replay, with all that a view of it needs.
struct Run {
  std::string label;
  const config::Config& config;
  const trace::TraceReader& trace;
  const metrics::RunResult& result;
  /// Where to look, by file name, for sources that are no longer where they were compiled.
  std::vector<std::filesystem::path> source_folders;

  Launched launched(const metrics::KernelResult& kernel) const;
};

/// As many of the wanted launches as memory allows with this window: first one of each kernel and grid, then
/// a second of each, and so on.
std::set<unsigned> launches_to_record(const trace::TraceReader& trace, const gpu::Options& options);

}  // namespace warpsim::views
