#include "tools/explore/sweep/runner.hpp"

#include <set>

#include "sim/support/error.hpp"
#include "tools/explore/parallel.hpp"

namespace warpsim::explore {

Runner::Runner(const Plan& plan, const Store& store, unsigned threads, bool start_afresh)
    : plan_(plan), store_(store), threads_(threads), start_afresh_(start_afresh) {
  for (const Subject& subject : plan.sweep().subjects) {
    const auto folder = store.folder() / "traces" / fmt::format("{:016x}", plan.fingerprint(sources_.size()));
    if (start_afresh) std::filesystem::remove_all(folder);
    sources_.emplace_back(subject, trace::launch_filter(plan.sweep().kernel), folder,
                          plan.sweep().trace_every_point);
  }
}

std::vector<const Point*> Runner::unfinished() const {
  std::vector<const Point*> points;
  std::set<std::string> seen;
  std::size_t finished = 0;
  for (const Point& point : plan_.points()) {
    if (!point.refusal.empty()) continue;
    if (!start_afresh_ && store_.result(point.key)) {
      ++finished;
    } else if (seen.insert(point.key).second) {
      points.push_back(&point);
    }
  }
  fmt::print(stderr, "{}: {} finished earlier, {} to run.\n",
             counted(static_cast<double>(plan_.points().size()), "point"), finished, points.size());
  return points;
}

std::optional<Job> Runner::prepare(const Point& point) {
  const config::Config config = plan_.config_of(point);
  store_.prepare(point.key, config);
  try {
    return Job{point.key, sources_[point.subject].trace_for(config), plan_.sweep().cache_control,
               plan_.sweep().kernel};
  } catch (const InputError& error) {
    store_.fail(point.key, {Failure::kOfInput, error.what()});
  } catch (const ProgramError& error) {
    store_.fail(point.key, {Failure::kOfProgram, error.what()});
  }
  return std::nullopt;
}

void Runner::run_here() {
  const std::vector<const Point*> points = unfinished();
  run_parallel(points.size(), threads_, "points", [&](std::size_t i) {
    if (const auto job = prepare(*points[i]))
      store_.run(*job, std::max<std::size_t>(1, threads_ / points.size()));
  });
}

bool Runner::run_on_slurm(const SlurmOptions& options) {
  const JobArray array(store_);
  if (array.is_queued()) {
    fmt::print(stderr, "An earlier job array of this folder, {}, has not ended.\n", array.name());
    if (!options.wait) return true;
    array.wait();
  }
  const std::vector<const Point*> points = unfinished();
  std::vector<std::optional<Job>> prepared(points.size());
  run_parallel(points.size(), threads_, "points prepared",
               [&](std::size_t i) { prepared[i] = prepare(*points[i]); });
  std::vector<Job> jobs;
  for (const std::optional<Job>& job : prepared) {
    if (job) jobs.push_back(*job);
  }
  if (jobs.empty()) return false;
  array.submit(jobs, options);
  if (options.wait) array.wait();
  return !options.wait;
}

}  // namespace warpsim::explore
