#include "tools/explore/sweep/slurm_queue.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/offspring.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"

namespace warpsim::explore {
namespace {

std::string ask_slurm(const std::vector<std::string>& command) {
  // Jobs inherit sbatch's environment, and must outlive us. A user's defaults for squeue could hide them.
  const ProcessResult result = run_process(command, {.environment = {{Guardian::kVariable, ""}},
                                                     .capture_output = true,
                                                     .capture_errors = true,
                                                     .hidden_prefix = "SQUEUE_"});
  if (!result.succeeded()) throw InputError("{} {}: {}", command[0], result.ending(), trim(result.errors));
  return result.output;
}

/// What `reasons` matches in the lines, or nothing unless it matches in each.
std::string reason_of_all(const std::vector<std::string_view>& lines, const std::regex& reasons) {
  std::match_results<std::string_view::const_iterator> match;
  for (const std::string_view line : lines) {
    if (!std::regex_search(line.begin(), line.end(), match, reasons)) return "";
  }
  return lines.empty() ? "" : match.str();
}

}  // namespace

SlurmQueue::SlurmQueue(std::string name, std::filesystem::path cluster_file)
    : name_(std::move(name)), cluster_file_(std::move(cluster_file)) {}

std::string SlurmQueue::submit(const std::vector<std::string>& flags,
                               const std::vector<std::string>& script) const {
  std::vector<std::string> command{"sbatch"};
  command.insert(command.end(), flags.begin(), flags.end());
  command.insert(command.end(), {"--parsable", "--job-name=" + name_});
  command.insert(command.end(), script.begin(), script.end());
  // "JOB", or "JOB;CLUSTER" after --clusters. A site's own messages may come before it.
  const std::string answer = ask_slurm(command);
  const auto lines = split(answer, "\n");
  const auto parts = split(lines.empty() ? "" : lines.back(), ";");
  if (parts.empty()) throw InputError("sbatch submitted no job");
  write_file(cluster_file_, parts.size() > 1 ? parts[1] : "");
  return std::string(parts[0]);
}

SlurmQueue::State SlurmQueue::state() const {
  // From Slurm's "Job Reason Codes". A per-job or per-node limit is permanent, but a per-user or per-group
  // limit clears as other jobs end.
  static const std::regex kBarred(
      "DependencyNeverSatisfied|BadConstraints|Partition(TimeLimit|NodeLimit|Config)|Invalid(Account|QOS)|"
      "(Account|QOS)NotAllowed|MaxMemPerLimit|(Assoc|QOS)(Max\\w{1,20}Per(Job|Node)|Min)\\w{0,20}");
  static const std::regex kHeld(
      "JobHeld(User|Admin)|JobHoldMaxRequeue|requeued held|Partition(Down|Inactive)|ReqNodeNotAvail");
  const std::string answer = ask_slurm(about_jobs({"squeue", "--all", "--noheader", "--format=%i %T %r"}));
  std::vector<std::string_view> jobs = split(answer, "\n");
  // With --clusters, squeue names the cluster even if it has no jobs.
  std::erase_if(jobs, [](std::string_view line) { return line.starts_with("CLUSTER:"); });
  return {!jobs.empty(), reason_of_all(jobs, kHeld), reason_of_all(jobs, kBarred)};
}

void SlurmQueue::cancel() const { ask_slurm(cancel_command()); }

std::vector<std::string> SlurmQueue::about_jobs(std::vector<std::string> command) const {
  constexpr std::uintmax_t kMaxNameBytes = 1 << 10;
  command.push_back("--name=" + name_);
  const std::string cluster =
      std::filesystem::exists(cluster_file_) ? read_file(cluster_file_, kMaxNameBytes) : "";
  if (!cluster.empty()) command.push_back("--clusters=" + cluster);
  return command;
}

}  // namespace warpsim::explore
