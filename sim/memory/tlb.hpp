#pragma once

#include <algorithm>
#include <unordered_map>

#include "sim/config/config.hpp"
#include "sim/memory/line.hpp"

namespace warpsim::memory {

/// A GPC's address translation. Only the first touch of a region waits, for the page walk: an H200 shows no
/// later miss over hundreds of megabytes, and flushing its caches leaves the translations in place.
class Tlb {
 public:
  /// One that is not `cold` has every translation.
  Tlb(const config::Tlb& config, bool cold)
      : lines_in_region_(config.region / kLineBytes),
        miss_time_(cold ? engine::from_seconds(config.miss_latency) : 0) {}

  /// When a request for `line` that comes at `now` can go on.
  Time translate(std::uint64_t line, Time now) {
    if (miss_time_ == 0) return now;
    return std::max(now, ready_at_.try_emplace(line / lines_in_region_, now + miss_time_).first->second);
  }

  /// The GPU keeps the result of a page walk that a copy or a fill needed.
  void fill(std::uint64_t first_line, std::uint64_t lines) {
    const std::uint64_t last = (first_line + lines - 1) / lines_in_region_;
    for (std::uint64_t region = first_line / lines_in_region_; miss_time_ != 0 && region <= last; ++region)
      ready_at_.try_emplace(region, 0);
  }

 private:
  std::uint64_t lines_in_region_;
  Time miss_time_;
  std::unordered_map<std::uint64_t, Time> ready_at_;  // by region
};

}  // namespace warpsim::memory
