#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "tools/explore/sweep/plan.hpp"
#include "tools/explore/sweep/slurm.hpp"
#include "tools/explore/sweep/store.hpp"
#include "tools/explore/trace_source.hpp"

namespace warpsim::explore {

/// Runs those points of a plan that the store lacks, among them any that failed before.
class Runner {
 public:
  Runner(Plan& plan, const Store& store, unsigned threads, bool start_afresh);

  void run_here();
  /// Traces here, and replays in a job array. Returns whether the array is left running.
  bool run_on_slurm(const SlurmOptions& options);

 private:
  /// Runs the programs, since only their traces show whether a stored result is still valid.
  void trace_programs();
  std::vector<const Point*> unfinished();
  std::filesystem::path traces_of(std::size_t subject) const;
  /// Nothing if tracing fails, which the store then records.
  std::optional<Job> prepare(const Point& point);

  Plan& plan_;
  const Store& store_;
  unsigned threads_;
  bool start_afresh_;
  std::deque<TraceSource> sources_;
};

}  // namespace warpsim::explore
