#pragma once

#include <string>
#include <vector>

#include "sim/metrics/result.hpp"

namespace warpsim::report {

/// All launches that one line of Python made.
struct LineTime {
  std::string line;  // empty for those that came from none
  unsigned launches = 0;
  double nanoseconds = 0;
  double share = 0;  // of the time of all launches
};

/// The longest first. Both are empty if no launch came from Python.
std::vector<LineTime> python_line_times(const metrics::RunResult& run);
std::string python_lines_text(const metrics::RunResult& run);

}  // namespace warpsim::report
