#pragma once

#include <string>
#include <vector>

#include "tools/explore/sweep/slurm_queue.hpp"
#include "tools/explore/sweep/store.hpp"

namespace warpsim::explore {

struct SlurmOptions {
  unsigned tasks = 200;  // at most; the points are dealt to them in turn
  std::vector<std::string> sbatch_flags;
  bool wait = true;
};

/// The Slurm job array of a sweep's folder. The nodes must see that folder, the traces and warpsim under the
/// same paths. Its name stands for the folder, so a sweep that is started again finds it.
class JobArray {
 public:
  explicit JobArray(const Store& store);

  const std::string& name() const { return queue_.name(); }
  /// Whether tasks run or wait. Those that can never start are cancelled, with a message. Throws InputError
  /// if Slurm cannot be asked.
  bool has_work() const;
  void submit(const std::vector<Job>& jobs, const SlurmOptions& options) const;
  /// An interrupt leaves the array running.
  void wait() const;
  /// The work of one task, which Slurm's environment names.
  void run_task() const;

 private:
  const Store& store_;
  std::filesystem::path folder_;
  SlurmQueue queue_;
  mutable std::string held_by_;  // as last reported
};

}  // namespace warpsim::explore
