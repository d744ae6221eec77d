#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/config/config.hpp"
#include "tools/cli/commands.hpp"

namespace warpsim::cli {

/// What `run` and `trace` are given: a trace, CUDA sources with the program's arguments, or a program.
class Workload {
 public:
  explicit Workload(const Context& context) : command_(context.after_dashes) {}

  void add_to(CLI::App& command, const std::string& description);

  /// The trace that was given, or an empty path if there is something to trace. Throws InputError for a mix.
  std::filesystem::path given_trace() const;
  /// Compiles, if given sources, and traces.
  void trace(const config::Config& gpu, const std::filesystem::path& trace) const;
  /// Throws InputError if writing `output` would destroy an input.
  void protect_inputs(const std::filesystem::path& output) const;

 private:
  const std::vector<std::string>& command_;
  std::vector<std::string> files_;
  std::string nvcc_flags_;
};

}  // namespace warpsim::cli
