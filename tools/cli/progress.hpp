#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <string_view>

#include "sim/support/text.hpp"

namespace warpsim::cli {

/// One line on a terminal that rewrites itself, once a run has lasted long enough to need it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
  }

  static bool is_visible() { return isatty(STDERR_FILENO) != 0; }

  void update(unsigned launch, std::string_view kernel, double share) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + kInterval;
    shown_ = true;
    fmt::print(stderr, "\rLaunch {}, {:.32}: {:.0f}% of blocks done, {} s\x1b[K", launch, printable(kernel),
               100 * share, std::chrono::duration_cast<std::chrono::seconds>(now - start_).count());
  }

 private:
  static constexpr std::chrono::milliseconds kInterval{250};

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point next_ = start_ + 2 * kInterval;
  bool shown_ = false;
};

}  // namespace warpsim::cli
