// Running warpsim as a user does, under a limit or on a terminal.
#pragma once

#include <set>

#include "tests/explore/asking.hpp"

namespace warpsim::test {

inline constexpr const char* kWarpsim = WARPSIM_BINARY_DIR "/bin/warpsim";
inline constexpr const char* kSaxpy = WARPSIM_SOURCE_DIR "/traces/saxpy.wst";

struct User : Asking {
  /// In `line`, $WARPSIM is the command.
  ProcessResult shell(const std::string& line) const { return run({"bash", "-c", line}); }
  /// All that it shows.
  std::string on_terminal(const std::string& line) const {
    return run({"script", "-qc", line, "/dev/null"}).output;
  }
  ProcessResult run(const Words& command) const {
    return run_process(command, {.environment = {{"WARPSIM", kWarpsim}, {"SHELL", "/bin/sh"}},
                                 .directory = file(""),
                                 .capture_output = true,
                                 .capture_errors = true});
  }

  std::set<std::string> names() const {
    std::set<std::string> found;
    for (const std::filesystem::path& entry : std::filesystem::directory_iterator(file("")))
      found.insert(entry.filename());
    return found;
  }
};

}  // namespace warpsim::test
