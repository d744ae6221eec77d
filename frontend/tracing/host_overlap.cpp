#include "frontend/tracing/host_overlap.hpp"

#include <algorithm>

namespace warpsim::tracing {

void HostOverlap::submit(const trace::Command& command, HostMoment submitted) {
  const auto number = static_cast<std::uint32_t>(commands_.size());
  now_ = submitted.timeline;
  Submitted& added =
      commands_.emplace_back(Submitted{command.stream, command.after, now_, submitted.own - overlap_});
  if (command.is_on_host()) return;
  if (const auto last = last_in_stream_.find(command.stream); last != last_in_stream_.end())
    added.follows.push_back(last->second);
  last_in_stream_[command.stream] = number;
  unresolved_[command.stream].push_back(number);
}

// A command starts after its submission and what it follows, whichever is later on the clock in question.
void HostOverlap::resolve(std::uint32_t command) {
  std::deque<std::uint32_t>& stream = unresolved_[commands_[command].stream];
  for (; !stream.empty() && stream.front() <= command; stream.pop_front()) {
    Submitted& next = commands_[stream.front()];
    double on_timeline = next.at, on_clock = next.at + next.lag;
    for (const std::uint32_t earlier : next.follows) {
      resolve(earlier);
      on_timeline = std::max(on_timeline, end_of_(earlier));
      on_clock = std::max(on_clock, end_of_(earlier) + commands_[earlier].lag);
    }
    next.lag = on_clock - on_timeline;
  }
}

void HostOverlap::wait(std::span<const std::uint32_t> awaited, double own_seconds, double resumed) {
  if (resumed <= now_) return;
  double on_timeline = 0, on_clock = 0;
  for (const std::uint32_t command : awaited) {
    resolve(command);
    on_timeline = std::max(on_timeline, end_of_(command));
    on_clock = std::max(on_clock, end_of_(command) + commands_[command].lag);
  }
  const double began = own_seconds + added_seconds();
  overlap_ = own_seconds + resumed - std::max(began, on_clock + resumed - on_timeline);
  now_ = resumed;
}

}  // namespace warpsim::tracing
