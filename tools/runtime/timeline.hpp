// Writes the program's commands to the trace, with what each must wait for.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/trace/writer.hpp"

namespace warpsim::runtime {

/// A point in the GPU's work, reached once certain commands have ended.
class Milestone {
 public:
  Milestone() = default;
  Milestone(std::uint32_t stream, std::uint32_t command) : latest_{{stream, command}} {}

  void merge(const Milestone& other);
  bool includes(std::uint32_t stream, std::uint32_t command) const;
  /// By stream. A stream's commands end in order, so its latest stands for them all.
  const std::map<std::uint32_t, std::uint32_t>& latest() const { return latest_; }

 private:
  std::map<std::uint32_t, std::uint32_t> latest_;
};

class Timeline {
 public:
  Timeline(const std::filesystem::path& trace, trace::Target target, trace::TraceWriter::Layout layout)
      : writer_(trace, std::move(target), layout) {}

  trace::TraceWriter& writer() { return writer_; }
  std::uint32_t command_count() const { return command_count_; }
  std::uint32_t add_stream() { return stream_count_++; }

  /// Adds a command that starts after `start` and its stream's earlier commands. Returns its end.
  Milestone add(trace::Command command, const Milestone& start);
  /// Whether a command that starts after `start` would lose nothing by following those of `stream`.
  bool is_idle(std::uint32_t stream, const Milestone& start) const;

  void host_waits_for(const Milestone& milestone);
  void host_waits_for_all();

 private:
  trace::TraceWriter writer_;
  std::uint32_t command_count_ = 0;
  std::uint32_t stream_count_ = 1;  // 0 is the legacy default stream
  Milestone submitted_, awaited_;
  Milestone newly_awaited_;  // since the latest command
};

}  // namespace warpsim::runtime
