#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "sim/support/status_line.hpp"

namespace warpsim::explore {

/// Says on a terminal how far long work has come.
class Progress {
 public:
  /// `things` is as in "3 of 8 points".
  Progress(std::size_t total, std::string things);

  void show(std::size_t done);

 private:
  std::size_t total_;
  std::string things_;
  StatusLine line_;
};

/// Calls `task` for each number below `count`, on `threads` threads, showing progress. After a task has
/// thrown, or an interrupt, it starts no more, and throws once the others have ended.
void run_parallel(std::size_t count, unsigned threads, const std::string& things,
                  const std::function<void(std::size_t)>& task);

}  // namespace warpsim::explore
