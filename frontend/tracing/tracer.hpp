// Turning CUDA source or a CUDA program into a trace, without a GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/metrics/result.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/lone_launch.hpp"

namespace warpsim::tracing {

/// Builds `sources` with nvcc for sm_`architecture`, with line information and the shared CUDA runtime.
/// The program also runs on a real GPU. Throws InputError if nvcc is missing or fails.
void compile(const std::vector<std::filesystem::path>& sources, unsigned architecture,
             const std::vector<std::string>& nvcc_flags, const std::filesystem::path& program);

struct TraceOptions {
  /// Where the program's standard output and error go. If empty, they pass through.
  std::filesystem::path output;
  /// For the blocks of a launch. The trace is the same for any number.
  unsigned threads = 1;
  /// If given and the program has asked for a time, this gets the results of its own timeline, which are
  /// those of a replay with warm caches. They cover the `wanted` launches.
  std::function<void(metrics::RunResult)> take_timeline;
  trace::LaunchFilter wanted;
  /// Launches that repeat others need not be emulated, nor simulated for the program's timers.
  bool reuse = true;
  /// If not, the trace marks the launches that are not between cudaProfilerStart and cudaProfilerStop.
  bool profile_from_start = true;
};

/// How much a program has learned of its GPU, and so for which other GPUs its trace holds.
enum class Knowledge : std::uint8_t {
  Limits,      // no more than what decides its code and whether a launch fits
  Properties,  // it asked for the device's properties or attributes
  Timing,      // it read a clock, on which every key of a config bears
};

struct TraceCost {
  Knowledge knowledge = Knowledge::Limits;
  /// Processor time spent emulating kernels and recording them, without decoding and the program's host code.
  double kernel_seconds = 0;
};

/// One of several processes that launched kernels, each on a GPU of its own.
struct TracedProcess {
  unsigned number = 0;  // its rank, if a launcher such as mpirun gave each one, or else its place from 0
  std::string name;
  std::filesystem::path trace;
  std::optional<metrics::RunResult> timeline;  // as TraceOptions::take_timeline would get it

  /// Its own version of an output file: result.2.json for result.json. An empty path stays so.
  std::filesystem::path own_file(const std::filesystem::path& file) const;
};

/// What tracing such a program ends in. To a caller that can use only one trace, it is a refusal.
struct SeveralProcesses : InputError {
  SeveralProcesses(const std::string& program, std::size_t count);

  std::vector<TracedProcess> processes;                                                 // by number
  std::shared_ptr<TemporaryDirectory> folder = std::make_shared<TemporaryDirectory>();  // holds their traces
};

/// Copies a trace, which appears under its name only once it is whole.
void deliver(const std::filesystem::path& source, const std::filesystem::path& trace);

/// Runs `command` on the emulated `gpu` and writes its trace. Throws ProgramError if the program fails, and
/// InputError if it cannot be traced or launches no kernel; `trace` is then left as it was.
TraceCost trace_program(const std::vector<std::string>& command, const config::Config& gpu,
                        const std::filesystem::path& trace, const TraceOptions& options = {});

/// Likewise, but hands over each launch as it ends, from another thread, with its steps in `folder`.
void trace_launches(const std::vector<std::string>& command, const config::Config& gpu,
                    const std::filesystem::path& folder, const trace::LaunchSink& sink,
                    const TraceOptions& options = {});

}  // namespace warpsim::tracing
