#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "sim/views/run.hpp"
#include "sim/views/terminal.hpp"

namespace warpsim::cli {

/// --sm, --from and --cycles.
void add_window_options(CLI::App& command, metrics::Window& window);

/// Highlights on a terminal, unless NO_COLOR is set.
views::TerminalOptions terminal_options();

/// --html and --perfetto, with what shapes them.
struct ViewOptions {
  std::string html_path, perfetto_path, baseline_path;
  std::vector<std::string> source_folders;
  metrics::Window window;
  std::string baseline;

  void add_to(CLI::App& command);
  bool wanted() const { return !html_path.empty() || !perfetto_path.empty(); }
  /// Checks the window and reads the baseline, before a mistake can cost a whole run. Throws InputError.
  void prepare(const config::Config& config);
  /// `input` is the trace, source or program that the user named.
  void write(const std::filesystem::path& input, const config::Config& config,
             const trace::TraceReader& trace, const metrics::RunResult& result) const;
};

}  // namespace warpsim::cli
