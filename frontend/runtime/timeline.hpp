// Writes the program's commands to the trace, with what each must wait for, and asks the timing model about
// them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "frontend/tracing/timeline_link.hpp"
#include "sim/trace/milestone.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::runtime {

using trace::Milestone;

class Timeline {
 public:
  Timeline(const std::filesystem::path& trace, trace::Target target) : writer_(trace, std::move(target)) {}

  trace::TraceWriter& writer() { return writer_; }
  std::uint32_t latest_command() const { return writer_.index().commands.size() - 1; }
  /// For a child, the end of its root.
  Milestone end_of_latest() const;
  std::uint32_t add_stream() { return stream_count_++; }

  /// Adds a command that starts after `start` and its stream's earlier commands. Returns its end.
  Milestone add(trace::Command command, const Milestone& start);
  /// Adds work that keeps only the host busy.
  void add_host_work(trace::CommandKind kind, std::uint64_t bytes = 0);
  /// Takes the latest command, a launch that has to wait for memory, off the timeline while `wait` runs. It
  /// comes back as the latest, and starts after all that was submitted since it first left.
  void set_launch_aside(const std::function<void()>& wait);
  const Milestone& submitted() const { return submitted_; }
  /// While set, commands cost the host no time.
  bool adds_held_work = false;
  /// Whether a command that starts after `start` would lose nothing by following those of `stream`.
  bool is_idle(std::uint32_t stream, const Milestone& start) const;

  void host_waits_for(const Milestone& milestone);
  void host_waits_for_all();
  /// Whether the host asks about unfinished work for the first time. Asking again is polling.
  bool is_first_query(const Milestone& milestone);

  /// The latest command is a launch whose clock readings will be asked for.
  void keep_clock_readings() { reading_clocks_.insert(latest_command()); }
  /// Has the timing model catch up with the host, which must have waited for the commands that `question`
  /// names.
  tracing::TimeAnswer ask(tracing::TimeQuestion question = {});
  /// Ends the trace.
  void finish();

 private:
  Milestone note_submitted();
  void stamp(trace::Command& command);
  std::vector<std::uint32_t> newly_awaited() const;
  bool has_waited_for(std::uint32_t stream, std::uint32_t command) const;
  void add_news(tracing::TimeQuestion& question);

  trace::TraceWriter writer_;
  std::uint32_t stream_count_ = 1;  // 0 is the legacy default stream
  Milestone submitted_, awaited_;
  Milestone newly_awaited_;                           // since the latest command
  std::size_t told_kernels_ = 0, told_commands_ = 0;  // that the timing model has
  std::set<std::uint32_t> reading_clocks_, queried_;
  // In the time of the program's own code: when the host began to wait, and submitted each untold command.
  std::optional<double> waited_at_;
  std::vector<std::pair<double, double>> untold_times_;
};

}  // namespace warpsim::runtime
