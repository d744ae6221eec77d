#pragma once

#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "frontend/tracing/timeline_link.hpp"
#include "sim/gpu/simulate.hpp"

namespace warpsim::tracing {

/// Answers a traced program's questions about time, on a thread of its own, from one timeline for each of its
/// processes. A program that asks nothing is not simulated here at all.
class TimelineServer {
 public:
  TimelineServer(Workspace workspace, const config::Config& gpu, gpu::Options options);
  ~TimelineServer();

  /// Once the program has ended. Throws what kept the model from answering.
  void stop();
  /// After `stop`: the results of a process's whole timeline, if it asked for any time.
  std::optional<metrics::RunResult> finish(const ProcessFolder& process);

 private:
  class Process;

  void serve();
  TimeAnswer answer(const ProcessFolder& folder);
  void join();

  Workspace workspace_;
  const config::Config& gpu_;
  gpu::Options options_;
  Doorbell doorbell_;
  std::map<std::uint32_t, std::unique_ptr<Process>> processes_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace warpsim::tracing
