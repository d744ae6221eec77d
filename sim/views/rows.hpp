#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace warpsim::views {

/// Lays out intervals, given in the order of their starts, in rows in which none overlap.
class Rows {
 public:
  /// The first row that is free at `start`.
  unsigned place(std::uint64_t start, std::uint64_t end) {
    auto row = std::ranges::find_if(ends_, [&](std::uint64_t taken) { return taken <= start; });
    if (row == ends_.end()) row = ends_.insert(row, 0);
    *row = end;
    return static_cast<unsigned>(row - ends_.begin());
  }

 private:
  std::vector<std::uint64_t> ends_;
};

}  // namespace warpsim::views
