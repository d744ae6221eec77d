#include "sim/trace/milestone.hpp"

#include <algorithm>

namespace warpsim::trace {

void Milestone::merge(const Milestone& other) {
  for (const auto& [stream, point] : other.latest_) latest_[stream] = std::max(latest_[stream], point);
}

Milestone Milestone::relaxed(std::uint32_t stream, Stage stage) const {
  Milestone earlier = *this;
  if (const auto found = earlier.latest_.find(stream); found != earlier.latest_.end())
    found->second.stage = std::min(found->second.stage, stage);
  return earlier;
}

bool Milestone::includes(std::uint32_t stream, std::uint32_t command) const {
  const auto found = latest_.find(stream);
  return found != latest_.end() && found->second.command >= command;
}

void Milestone::precede(Command& command, const Milestone& awaited) const {
  for (const auto& [stream, earlier] : latest_) {
    if (awaited.includes(stream, earlier.command)) continue;
    if (earlier.stage == Stage::Started) command.after_start.push_back(earlier.command);
    if (earlier.stage == Stage::Triggered) command.after_trigger.push_back(earlier.command);
    if (earlier.stage == Stage::Ended && stream != command.stream) command.after.push_back(earlier.command);
  }
}

}  // namespace warpsim::trace
