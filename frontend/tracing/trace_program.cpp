#include <array>
#include <fstream>
#include <future>

#include "frontend/tracing/preload.hpp"
#include "frontend/tracing/timeline_server.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "frontend/tracing/tracer.hpp"
#include "frontend/tracing/workspace.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"

namespace warpsim::tracing {
namespace {
namespace fs = std::filesystem;

using Processes = std::vector<ProcessFolder>;

std::optional<std::string> first_note(const Processes& processes, Note note) {
  for (const ProcessFolder& process : processes) {
    if (auto text = process.read(note)) return text;
  }
  return std::nullopt;
}

/// What the runtime reported comes before how the program ended, of which it is likely the cause.
void check_notes(const Processes& processes) {
  if (const auto text = first_note(processes, Note::Bug)) throw std::logic_error(*text);
  if (const auto text = first_note(processes, Note::Refusal)) throw InputError("{}", *text);
  if (const auto text = first_note(processes, Note::IgnoredLaunch)) throw InputError("{}", *text);
  if (const auto text = first_note(processes, Note::Fault)) throw ProgramError("{}", *text);
}

/// A wrapper script may hide how the process that launched the kernels ended.
std::optional<std::string> hidden_failure(const Processes& launchers) {
  for (const ProcessFolder& process : launchers) {
    const std::string name = process.read(Note::Launched).value_or("");
    const auto status = process.read(Note::ExitStatus);
    if (!status)
      return fmt::format("{} crashed, called _exit or was left running, so its trace is not whole", name);
    if (*status != "0") return fmt::format("{} exited with status {}", name, *status);
  }
  return std::nullopt;
}

/// Throws unless exactly one process launched kernels, and all went well.
ProcessFolder traced_process(const std::string& program, const ProcessResult& result,
                             const Processes& processes) {
  check_notes(processes);
  Processes launchers = processes;
  std::erase_if(launchers, [](const ProcessFolder& process) { return !process.read(Note::Launched); });

  const auto failure = result.succeeded() ? hidden_failure(launchers) : program + ' ' + result.ending();
  if (const auto rejected = first_note(processes, Note::RejectedLaunch)) {
    if (failure) throw InputError("{}; {}", *rejected, *failure);
    if (launchers.empty()) throw InputError("{}", *rejected);
    fmt::print(stderr, "warpsim: warning: {}; the program saw the error and went on\n", *rejected);
  }
  if (failure) throw ProgramError("{}", *failure);
  if (launchers.empty()) throw InputError("{} launched no kernel, so there is nothing to simulate", program);
  if (launchers.size() > 1) {
    throw InputError("{} started {} processes that launch kernels; a trace holds one", program,
                     launchers.size());
  }
  return launchers.front();
}

/// A wrapper script may pass on what another of its processes has learned.
Knowledge knowledge_of(const Processes& processes) {
  if (first_note(processes, Note::ReadTime)) return Knowledge::Timing;
  return first_note(processes, Note::ReadProperties) ? Knowledge::Properties : Knowledge::Limits;
}

/// A copy, since the workspace may be on another file system.
void deliver(const fs::path& source, const fs::path& trace) {
  OutputFile destination(trace);
  std::ifstream input(source, std::ios::binary);
  std::array<char, 1 << 16> buffer;
  while (input.read(buffer.data(), buffer.size()).gcount() > 0) {
    destination.write({buffer.data(), static_cast<std::size_t>(input.gcount())});
  }
  if (!input.eof()) throw InputError("{}: cannot read the trace back", source.string());
  destination.commit();
}

ProcessFolder run_traced(const std::vector<std::string>& command, const config::Config& gpu,
                         const fs::path& folder, const TraceOptions& options) {
  // Whatever is missing is found before the program runs, which may take long.
  const Preload preload;
  for (const char* tool : {"nvdisasm", "cuobjdump"}) find_tool(tool);

  const Workspace workspace(folder);
  workspace.write_config(gpu);
  workspace.write_threads(options.threads);
  ProcessOptions process{.redirect = options.output};
  process.environment = {{"LD_PRELOAD", preload.value()},
                         {Workspace::kVariable, fs::absolute(folder)},
                         {installation::kPrefixVariable, installation::prefix()}};
#ifdef __SANITIZE_ADDRESS__
  process.environment.emplace_back("ASAN_OPTIONS", "detect_leaks=0");  // the program's leaks are not ours
#endif
  TimelineServer timeline(workspace, gpu,
                          {.flush_caches = false, .threads = options.threads, .wanted = options.wanted});
  const ProcessResult result = run_process(command, process);
  timeline.stop();
  ProcessFolder traced = traced_process(fs::path(command.front()).filename(), result, workspace.processes());
  if (options.take_timeline) {
    if (auto results = timeline.finish(traced)) options.take_timeline(std::move(*results));
  }
  return traced;
}

/// Takes launches until `ended`, and those that are left then. A second process that launches is refused
/// later.
void follow(const Workspace& workspace, const std::future<void>& ended, const trace::LaunchSink& sink) {
  constexpr std::chrono::milliseconds kInterval{5};
  unsigned number = 1;
  for (bool is_last = false; !is_last;) {
    is_last = ended.wait_for(kInterval) == std::future_status::ready;
    for (const ProcessFolder& process : workspace.processes()) {
      for (; const auto launch = trace::take_announced(process.steps_file(), number); ++number) sink(*launch);
    }
  }
}

}  // namespace

TraceCost trace_program(const std::vector<std::string>& command, const config::Config& gpu,
                        const fs::path& trace, const TraceOptions& options) {
  if (!fs::is_fifo(trace)) const OutputFile can_be_written(trace);
  const TemporaryDirectory folder;
  const ProcessFolder traced = run_traced(command, gpu, folder.path(), options);
  deliver(traced.trace_file(), trace);
  return {.knowledge = knowledge_of(Workspace(folder.path()).processes()),
          .kernel_seconds = std::stod(traced.read(Note::KernelSeconds).value_or("0"))};
}

void trace_launches(const std::vector<std::string>& command, const config::Config& gpu,
                    const fs::path& folder, const trace::LaunchSink& sink, const TraceOptions& options) {
  const Workspace workspace(folder);
  workspace.ask_for_lone_launches();
  std::future<void> follower;
  {
    // Its end, by an exception too, is what the follower waits for.
    std::promise<void> running;
    follower = std::async(std::launch::async, follow, workspace, running.get_future(), sink);
    run_traced(command, gpu, folder, options);
  }
  follower.get();
}

}  // namespace warpsim::tracing
