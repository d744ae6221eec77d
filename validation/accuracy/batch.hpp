#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "validation/accuracy/program.hpp"

namespace warpsim::validation {

/// Work on many programs, in which one that fails does not stop the others.
class Batch {
 public:
  explicit Batch(const std::vector<Program>& programs) : programs_(programs), errors_(programs.size()) {}

  /// Calls `task` with the index of each program that has not failed so far, on `threads` threads.
  /// Reports failures as they happen, and progress if standard error is a terminal.
  void run(const char* activity, unsigned threads, const std::function<void(std::size_t)>& task);

  std::vector<std::string> failed_names() const;
  /// Throws an error of the first failure's kind that names every program that failed, if any did.
  void throw_if_failed() const;

 private:
  const std::vector<Program>& programs_;
  std::vector<std::exception_ptr> errors_;
};

}  // namespace warpsim::validation
