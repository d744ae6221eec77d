#pragma once

#include <string>

#include "tools/cli/commands.hpp"
#include "tools/explore/answer.hpp"

namespace warpsim::cli {

/// --json and --html of `compare`, `explain` and `occupancy`.
struct AnswerOptions {
  std::string json, html;

  void add_to(CLI::App& command);
  /// Writes the files, and prints the text.
  void deliver(const explore::Answer& answer) const;
};

}  // namespace warpsim::cli
