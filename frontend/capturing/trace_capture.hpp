// Turning a capture into a trace: each launch runs in the emulator, from the memory that the GPU had before
// it, and must end with the memory that the GPU had after it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "frontend/capturing/memory_check.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::capturing {

struct CheckedLaunch {
  unsigned number = 0;
  std::string name;
  MemoryCheck memory;
  bool depends_on_timing = false;

  bool is_wrong() const { return memory.wrong_bytes() != 0; }
  /// A sentence, or nothing if it matches the GPU.
  std::string complaint() const;
};

struct TracedCapture {
  std::vector<CheckedLaunch> launches;
  std::size_t repeats = 0;  // further launches, which take their steps

  bool is_wrong() const;
  /// A line on how many launches match the GPU; empty if there are none.
  std::string summary() const;
};

struct TraceOptions {
  trace::LaunchFilter wanted;
  unsigned threads = 1;
  /// For callers that would not pass a difference on: it is then an InputError.
  bool refuses_differences = false;
};

/// Warns of what the capture lacks, and of each launch that differs, whose kernel also gets a note.
/// Throws InputError for a damaged capture or a kernel that cannot be emulated; `trace` is then left as it
/// was. A `sink` gets each launch as it ends, in order, on any thread.
TracedCapture trace_capture(const std::filesystem::path& capture, const std::filesystem::path& trace,
                            const TraceOptions& options = {}, const trace::LaunchSink& sink = {});

}  // namespace warpsim::capturing
