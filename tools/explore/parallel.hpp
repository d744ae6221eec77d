#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace warpsim::explore {

/// Says on standard error how far long work has come: in one line on a terminal, and now and then in a log.
class Progress {
 public:
  /// `things` is as in "3 of 8 points".
  Progress(std::size_t total, std::string things);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::size_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t total_, last_done_ = 0;
  std::string things_;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now(), last_shown_ = start_;
};

/// Calls `task` for each number below `count`, on `threads` threads, showing progress. After a task has
/// thrown, or an interrupt, it starts no more, and throws once the others have ended.
void run_parallel(std::size_t count, unsigned threads, const std::string& things,
                  const std::function<void(std::size_t)>& task);

}  // namespace warpsim::explore
