#include "frontend/tracing/timeline_server.hpp"

#include <array>
#include <deque>
#include <stdexcept>
#include <utility>

#include "frontend/tracing/host_overlap.hpp"
#include "sim/gpu/program_timeline.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::tracing {
namespace {

constexpr std::uint32_t kNoProcess = ~0U;

trace::ClockReadings run_trial(const std::filesystem::path& file, const config::Config& gpu,
                               const gpu::Options& options) {
  const trace::TraceReader trial(file);
  gpu::ProgramTimeline timeline(gpu, options, trial.target());
  timeline.add_launch(
      trial.commands().at(0), trial.kernels().at(0), [&] { return trial.open_launch(0); }, true);
  timeline.wait_for(std::array{0U});
  return timeline.take_clock_readings(0);
}

}  // namespace

class TimelineServer::Process {
 public:
  Process(const ProcessFolder& folder, const config::Config& gpu, const gpu::Options& options)
      : steps_(folder.steps_file(), trace::ChunkFile::Growing()),
        timeline_(gpu, options, {gpu.name, gpu.sm.count}),
        overlap_([this](std::uint32_t command) { return engine::to_seconds(timeline_.ended_at(command)); }) {}

  TimeAnswer answer(const TimeQuestion& question) {
    add_kernels(question);
    for (const TimeQuestion::Command& added : question.commands) {
      const trace::Command command = decode(added);
      wait_for(command.host_waited_for, added.waited_at);
      add(command, added);
      overlap_.submit(command, {engine::to_seconds(timeline_.wait_for({})), added.submitted_at});
    }
    wait_for(question.awaited, question.waited_at);
    TimeAnswer answer{.host_seconds = overlap_.added_seconds()};
    for (const std::uint32_t command : question.ends_of)
      answer.end_seconds.push_back(engine::to_seconds(timeline_.ended_at(command)));
    for (const std::uint32_t command : question.readings_of)
      answer.readings.push_back(timeline_.take_clock_readings(command));
    return answer;
  }

  metrics::RunResult finish(const TimeQuestion& rest) {
    add_kernels(rest);
    for (const TimeQuestion::Command& added : rest.commands) add(decode(added), added);
    return timeline_.finish();
  }

 private:
  void add_kernels(const TimeQuestion& question) {
    for (const std::string& kernel : question.kernels) kernels_.push_back(trace::decode_kernel(kernel));
  }

  trace::Command decode(const TimeQuestion::Command& added) {
    return trace::decode_command(added.encoded, commands_++, kernels_.size());
  }

  void add(const trace::Command& command, const TimeQuestion::Command& added) {
    if (command.kind != trace::CommandKind::Launch) return timeline_.add(command);
    const trace::Kernel& kernel = kernels_[command.launch.kernel];
    const auto open_steps = [this, &kernel, chunk = added.launch_chunk, launch = command.launch] {
      return trace::open_launch(steps_, chunk, kernel, launch);
    };
    timeline_.add_launch(command, kernel, open_steps, added.reads_clock);
  }

  void wait_for(std::span<const std::uint32_t> commands, double own_seconds) {
    overlap_.wait(commands, own_seconds, engine::to_seconds(timeline_.wait_for(commands)));
  }

  trace::ChunkFile steps_;
  std::deque<trace::Kernel> kernels_;
  std::size_t commands_ = 0;
  gpu::ProgramTimeline timeline_;
  HostOverlap overlap_;
};

TimelineServer::TimelineServer(Workspace workspace, const config::Config& gpu, gpu::Options options)
    : workspace_(std::move(workspace)),
      gpu_(gpu),
      options_(std::move(options)),
      doorbell_(workspace_.doorbell()),
      thread_([this] { serve(); }) {}

// NOLINTNEXTLINE(bugprone-exception-escape): a thread that cannot be stopped must end the process
TimelineServer::~TimelineServer() { join(); }

void TimelineServer::join() {
  if (!thread_.joinable()) return;
  doorbell_.ring(kNoProcess);
  thread_.join();
}

void TimelineServer::stop() {
  join();
  if (failure_) std::rethrow_exception(failure_);
}

void TimelineServer::serve() {
  for (std::uint32_t number = doorbell_.await(); number != kNoProcess; number = doorbell_.await()) {
    const ProcessFolder folder = workspace_.process(number);
    try {
      leave_answer(folder, answer(folder));
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
  }
}

TimeAnswer TimelineServer::answer(const ProcessFolder& folder) {
  try {
    const std::optional<TimeQuestion> question = take_question(folder);
    if (!question) throw std::logic_error("a traced program rang, but left no question");
    if (question->is_trial) return {.readings = {run_trial(folder.trial_file(), gpu_, options_)}};
    std::unique_ptr<Process>& process = processes_[folder.number()];
    if (!process) process = std::make_unique<Process>(folder, gpu_, options_);
    return process->answer(*question);
  } catch (...) {
    if (!failure_) failure_ = std::current_exception();
    return {.error = "the timing model has stopped"};
  }
}

std::optional<metrics::RunResult> TimelineServer::finish(const ProcessFolder& process) {
  const auto found = processes_.find(process.number());
  if (found == processes_.end()) return std::nullopt;
  return found->second->finish(take_question(process).value_or(TimeQuestion()));
}

}  // namespace warpsim::tracing
