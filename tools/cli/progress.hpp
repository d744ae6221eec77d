#pragma once

#include <fmt/core.h>

#include <string_view>

#include "sim/support/status_line.hpp"

namespace warpsim::cli {

/// Says on a terminal how far a replay has come.
class ProgressLine {
 public:
  static bool is_visible() { return StatusLine::is_visible(); }

  void update(unsigned launch, std::string_view kernel, double share) {
    if (!line_.is_due()) return;
    line_.show(fmt::format("Launch {}, {:.32}: {:.0f}% of blocks done, {} s", launch, kernel, 100 * share,
                           line_.seconds()));
  }

 private:
  StatusLine line_;
};

}  // namespace warpsim::cli
