#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/support/cores.hpp"
#include "sim/trace/lone_launch.hpp"
#include "tools/capturing/trace_capture.hpp"
#include "tools/cli/commands.hpp"
#include "tools/explore/subject.hpp"

namespace warpsim::cli {

/// What `run` and `trace` are given: a trace, a capture, CUDA sources with the program's arguments, or a
/// program.
class Workload {
 public:
  explicit Workload(const Context& context, std::vector<std::string> files = {}, std::string nvcc_flags = "")
      : command_(context.after_dashes), files_(std::move(files)), nvcc_flags_(std::move(nvcc_flags)) {}

  void add_to(CLI::App& command, const std::string& description);

  /// Throws InputError for a file that is missing, or a mix of kinds.
  explore::Subject subject() const;
  /// The trace that was given, or an empty path if there is something to trace. Throws likewise.
  std::filesystem::path given_trace() const;
  bool is_capture() const;
  /// The first file, or the program. Call `given_trace` first.
  const std::string& first_input() const { return files_.empty() ? command_.front() : files_.front(); }
  /// Compiles, if given sources, and traces. Of a capture, it traces only the `wanted` launches, and gives
  /// their checks.
  capturing::TracedCapture trace(const config::Config& gpu, const std::filesystem::path& trace,
                                 const trace::LaunchFilter& wanted = {},
                                 unsigned threads = usable_cores()) const;
  /// Whether launches come one by one, from a program, a capture or Accel-Sim's files, rather than as a whole
  /// trace.
  bool has_lone_launches() const;
  /// Traces or imports those, into `folder`.
  capturing::TracedCapture make_launches(const config::Config& gpu, const std::filesystem::path& folder,
                                         const trace::LaunchFilter& wanted, const trace::LaunchSink& sink,
                                         unsigned threads = usable_cores()) const;

 private:
  /// Compiles into `folder`, if given sources.
  std::vector<std::string> program(const config::Config& gpu, const std::filesystem::path& folder) const;

  const std::vector<std::string>& command_;
  std::vector<std::string> files_;
  std::string nvcc_flags_;
};

}  // namespace warpsim::cli
