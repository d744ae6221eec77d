// The timeline charges nothing for the program's own code, so on it the host starts each wait too early. This
// finds how much of the waiting that code has in fact covered, by running beside the GPU.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "sim/trace/program.hpp"

namespace warpsim::tracing {

/// A moment of the host, in seconds: on the timeline, and in real time spent in the program's own code.
struct HostMoment {
  double timeline = 0, own = 0;
};

class HostOverlap {
 public:
  /// `end_of` gives the time on the timeline at which a command ended.
  explicit HostOverlap(std::function<double(std::uint32_t)> end_of) : end_of_(std::move(end_of)) {}

  /// Call for every command, in order.
  void submit(const trace::Command& command, HostMoment submitted);
  /// The host began to wait when its code had run for `own_seconds`, and goes on at `resumed` on the
  /// timeline.
  void wait(std::span<const std::uint32_t> awaited, double own_seconds, double resumed);

  /// What the program's clocks show beyond the time of its own code.
  double added_seconds() const { return now_ - overlap_; }

 private:
  struct Submitted {
    std::uint32_t stream;
    std::vector<std::uint32_t> follows;
    double at;
    double lag;  // what the program's clock adds to the timeline: at the submission, and once resolved at the
                 // end
  };

  void resolve(std::uint32_t command);

  std::function<double(std::uint32_t)> end_of_;
  std::deque<Submitted> commands_;
  std::map<std::uint32_t, std::uint32_t> last_in_stream_;
  std::map<std::uint32_t, std::deque<std::uint32_t>> unresolved_;  // by stream
  double now_ = 0, overlap_ = 0;
};

}  // namespace warpsim::tracing
