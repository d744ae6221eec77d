#include "tools/explore/code_trial.hpp"

#include <algorithm>
#include <optional>

#include "sim/support/files.hpp"
#include "sim/support/interrupt.hpp"
#include "tools/explore/parallel.hpp"
#include "tools/explore/run.hpp"

namespace warpsim::explore {

std::vector<CodeTrial> run_code_trials(const trace::TraceReader& trace, const metrics::RunResult& profiled,
                                       const config::Config& gpu, const gpu::Options& options) {
  std::vector<CodeTrial> trials{{report::Flaw::Uncoalesced}, {report::Flaw::BankConflicts}};
  for (const metrics::KernelResult& kernel : profiled.kernels) {
    for (std::uint32_t pc = 0; pc < kernel.instructions.size(); ++pc) {
      const metrics::InstructionCounts& counts = kernel.instructions[pc];
      if (report::is_uncoalesced(counts)) trials[0].sites[kernel.sass_hash].insert(pc);
      if (report::has_conflicts(counts)) trials[1].sites[kernel.sass_hash].insert(pc);
    }
  }
  std::erase_if(trials, [](const CodeTrial& one) { return one.sites.empty(); });
  if (trials.empty()) return trials;

  // On flushed caches, the launches that are not wanted need not be copied.
  const TemporaryDirectory folder;
  std::optional<trace::TraceReader> picked;
  if (options.flush_caches && options.wanted) {
    trace.save(folder.path() / "picked.wst", options.wanted);
    picked.emplace(folder.path() / "picked.wst");
  }
  gpu::Options each = options;
  each.threads = std::max<unsigned>(1, options.threads / trials.size());
  run_parallel(trials.size(), options.threads, "code changes simulated", [&](std::size_t i) {
    const std::filesystem::path file = folder.path() / (std::to_string(i) + ".wst");
    const bool is_global = trials[i].flaw == report::Flaw::Uncoalesced;
    write_mended(picked ? *picked : trace, trials[i].sites,
                 is_global ? trace::Space::Global : trace::Space::Shared, file);
    for (const metrics::KernelResult& kernel : gpu::simulate(trace::TraceReader(file), gpu, each).kernels)
      trials[i].trial.nanoseconds[kernel.name] += kernel.metrics.at(kTime);
    throw_if_interrupted();
  });
  return trials;
}

}  // namespace warpsim::explore
