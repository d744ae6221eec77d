#include "tools/runtime/timeline.hpp"

#include <algorithm>
#include <utility>

namespace warpsim::runtime {

void Milestone::merge(const Milestone& other) {
  for (const auto& [stream, command] : other.latest_) latest_[stream] = std::max(latest_[stream], command);
}

bool Milestone::includes(std::uint32_t stream, std::uint32_t command) const {
  const auto found = latest_.find(stream);
  return found != latest_.end() && found->second >= command;
}

Milestone Timeline::add(trace::Command command, const Milestone& start) {
  for (const auto& [stream, earlier] : start.latest()) {
    if (stream != command.stream && !awaited_.includes(stream, earlier)) command.after.push_back(earlier);
  }
  for (const auto& [stream, earlier] : newly_awaited_.latest()) command.host_waited_for.push_back(earlier);
  newly_awaited_ = {};

  const std::uint32_t stream = command.stream;
  Milestone end(stream, writer_.add_command(std::move(command)));
  ++command_count_;
  submitted_.merge(end);
  return end;
}

bool Timeline::is_idle(std::uint32_t stream, const Milestone& start) const {
  const auto last = submitted_.latest().find(stream);
  return last == submitted_.latest().end() || start.includes(stream, last->second) ||
         awaited_.includes(stream, last->second);
}

void Timeline::host_waits_for(const Milestone& milestone) {
  for (const auto& [stream, command] : milestone.latest()) {
    if (awaited_.includes(stream, command)) continue;
    awaited_.merge({stream, command});
    newly_awaited_.merge({stream, command});
  }
}

void Timeline::host_waits_for_all() { host_waits_for(std::exchange(submitted_, {})); }

}  // namespace warpsim::runtime
