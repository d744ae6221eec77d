#include "sim/gpu/separate_runs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "sim/support/interrupt.hpp"

namespace warpsim::gpu {

LaunchPool::Job SeparateRuns::job(std::string_view kernel, std::uint64_t blocks, Replay replay) {
  return {fmt::format("{} {}", blocks, kernel), static_cast<double>(blocks) / config_.sm.count,
          [this, replay = std::move(replay)](unsigned threads) { run(replay, threads); }};
}

void SeparateRuns::run(const Replay& replay, unsigned threads) {
  Options options = options_;
  options.threads = threads;
  options.progress = [this](unsigned launch, const trace::Kernel& kernel, double share) {
    if (pool_.is_abandoned()) throw Interrupted();
    if (!options_.progress) return;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock.owns_lock()) options_.progress(launch, kernel, share);
  };
  metrics::RunResult one = is_interrupted() ? metrics::RunResult{.interrupted = true} : replay(options);
  const std::scoped_lock lock(mutex_);
  std::ranges::move(one.kernels, std::back_inserter(result_.kernels));
  result_.interrupted |= one.interrupted;
}

metrics::RunResult SeparateRuns::finish() {
  pool_.finish();
  std::ranges::sort(result_.kernels, {}, &metrics::KernelResult::launch);
  return std::move(result_);
}

}  // namespace warpsim::gpu
