// What `sweep`, `compare`, `explain` and `occupancy` share.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/cli/commands.hpp"
#include "tools/explore/answer.hpp"
#include "tools/explore/subject.hpp"

namespace warpsim::cli {

struct SubjectOptions {
  const Context& context;
  std::vector<std::string> files;
  std::string nvcc_flags;

  void add_to(CLI::App& command, const std::string& description);
  bool is_empty() const { return files.empty() && context.after_dashes.empty(); }
  /// All the files together, as `run` takes them.
  explore::Subject one() const;
  /// A subject for each of `some` files. What follows `--` is the sources' arguments, or with none a program.
  std::vector<explore::Subject> each(const std::vector<std::string>& some) const;
};

/// --json and --html.
struct AnswerOptions {
  std::string json, html;

  void add_to(CLI::App& command);
  /// Writes the files, and prints the text.
  void deliver(const explore::Answer& answer) const;
};

}  // namespace warpsim::cli
