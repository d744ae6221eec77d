#pragma once

#include <string>
#include <vector>

#include "tools/explore/sweep/store.hpp"

namespace warpsim::explore {

struct SlurmOptions {
  unsigned tasks = 200;  // at most; each takes every so many points
  std::vector<std::string> sbatch_flags;
  bool wait = true;
};

/// The Slurm job array of a sweep's folder. The nodes must see that folder, the traces and warpsim under the
/// same paths. Its name stands for the folder, so a sweep that is started again finds it.
class JobArray {
 public:
  explicit JobArray(const Store& store);

  const std::string& name() const { return name_; }
  /// Throws InputError if Slurm cannot be asked.
  bool is_queued() const;
  void submit(const std::vector<Job>& jobs, const SlurmOptions& options) const;
  /// An interrupt leaves the array running.
  void wait() const;
  /// The work of one task, which Slurm's environment names.
  void run_task() const;

 private:
  const Store& store_;
  std::filesystem::path folder_;
  std::string name_;
};

}  // namespace warpsim::explore
