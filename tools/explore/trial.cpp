#include "tools/explore/trial.hpp"

#include "sim/config/load.hpp"
#include "sim/support/error.hpp"
#include "tools/explore/parallel.hpp"
#include "tools/explore/run.hpp"

namespace warpsim::explore {

std::optional<double> Trial::time_of(const std::string& kernel) const {
  std::optional<double> sum;
  for (const auto& [name, time] : nanoseconds) {
    if (kernel.empty() || name == kernel) sum = sum.value_or(0) + time;
  }
  return sum;
}

std::vector<Trial> run_trials(TraceSource& source, const config::Config& gpu, const gpu::Options& options,
                              const std::vector<Relaxation>& changes) {
  std::vector<Trial> trials(changes.size());
  gpu::Options alone = options;
  alone.threads = 1;
  run_parallel(changes.size(), options.threads, "changes simulated", [&](std::size_t i) {
    Trial& trial = trials[i] = {changes[i]};
    try {
      const config::Config changed = config::changed(gpu, trial.change.settings);
      for (const metrics::KernelResult& kernel : source.simulate(changed, alone).kernels) {
        trial.nanoseconds[kernel.name] += kernel.metrics.at(kTime);
        trial.notes[kernel.name] = kernel.notes;
      }
    } catch (const InputError& error) {
      trial.failure = error.what();
    } catch (const ProgramError& error) {
      trial.failure = error.what();
    }
  });
  return trials;
}

}  // namespace warpsim::explore
