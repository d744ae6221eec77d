// Running a program on a real GPU with the capture library in it.
#pragma once

#include <string>
#include <vector>

#include "sim/capture/journal.hpp"
#include "sim/capture/settings.hpp"
#include "sim/support/process.hpp"

namespace warpsim::capturing {

struct CaptureResult {
  ProcessResult program;
  capture::Journal journal;  // the folder is kept only if this has a launch

  /// Throws ProgramError if the program failed, and InputError if capturing stopped early or got nothing.
  void require_success(const std::string& program_name) const;
};

/// `settings.folder` must be new or empty. Throws InputError before the program starts, or Interrupted.
CaptureResult capture_program(const std::vector<std::string>& command, capture::Settings settings,
                              ProcessOptions process = {});

}  // namespace warpsim::capturing
