#include "frontend/runtime/timeline.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/host_time.hpp"
#include "frontend/runtime/report.hpp"

namespace warpsim::runtime {

constexpr std::string_view kWaitingNote =
    "It waited for memory that the host or another stream wrote later. Its time leaves that wait out.";

Milestone Timeline::add(trace::Command command, const Milestone& start) {
  start.precede(command, awaited_);
  command.is_held = adds_held_work;
  stamp(command);
  writer_.add_command(std::move(command));
  return note_submitted();
}

Milestone Timeline::end_of_latest() const {
  const std::vector<trace::Command>& commands = writer_.index().commands;
  const std::uint32_t root = latest_command() - commands.back().descent.number;
  return {commands[root].stream, root};
}

Milestone Timeline::note_submitted() {
  Milestone end = end_of_latest();
  submitted_.merge(end);
  return end;
}

void Timeline::set_launch_aside(const std::function<void()>& wait) {
  trace::UnfinishedLaunch launch = writer_.take_launch_out();
  trace::Command& command = launch.command;
  const std::vector<trace::Command>& commands = writer_.index().commands;
  submitted_.forget(command.stream);
  for (auto earlier = static_cast<std::uint32_t>(commands.size()); earlier-- != 0;) {
    if (commands[earlier].is_on_host() || commands[earlier].stream != command.stream) continue;
    submitted_.merge({command.stream, earlier});
    break;
  }
  untold_times_.pop_back();
  if (std::ranges::count(writer_.index().kernels[command.launch.kernel].notes, kWaitingNote) == 0)
    writer_.add_note(command.launch.kernel, std::string(kWaitingNote));
  for (const std::uint32_t awaited : command.host_waited_for)
    newly_awaited_.merge({commands[awaited].stream, awaited});
  if (!std::exchange(command.is_held, true)) add_host_work(trace::CommandKind::Hold);

  const std::size_t first_later = commands.size();
  wait();
  Milestone later;
  for (const auto& [stream, point] : submitted_.latest()) {
    if (point.command >= first_later) later.merge({stream, point.command});
  }
  std::erase_if(command.after,
                [&](auto earlier) { return later.includes(commands[earlier].stream, earlier); });
  later.precede(command, awaited_);
  stamp(command);
  writer_.put_launch_back(std::move(launch));
  note_submitted();
}

void Timeline::add_host_work(trace::CommandKind kind, std::uint64_t bytes) {
  trace::Command command{.kind = kind, .bytes = bytes};
  stamp(command);
  writer_.add_command(std::move(command));
}

/// Call just before a command is added.
void Timeline::stamp(trace::Command& command) {
  // One that reads a clock waits on this timeline, and where it does so must not depend on the host's
  // threads.
  finish_host_function();
  command.host_waited_for = newly_awaited();
  newly_awaited_ = {};
  untold_times_.emplace_back(std::exchange(waited_at_, std::nullopt).value_or(0), own_code_seconds());
  note_that_time_passes();
}

std::vector<std::uint32_t> Timeline::newly_awaited() const {
  std::vector<std::uint32_t> commands;
  for (const auto& [stream, point] : newly_awaited_.latest()) commands.push_back(point.command);
  return commands;
}

bool Timeline::is_idle(std::uint32_t stream, const Milestone& start) const {
  const auto last = submitted_.latest().find(stream);
  return last == submitted_.latest().end() || start.includes(stream, last->second.command) ||
         awaited_.includes(stream, last->second.command);
}

void Timeline::host_waits_for(const Milestone& milestone) {
  for (const auto& [stream, point] : milestone.latest()) {
    if (awaited_.includes(stream, point.command)) continue;
    awaited_.merge({stream, point.command});
    newly_awaited_.merge({stream, point.command});
    if (!waited_at_) waited_at_ = own_code_seconds();
    note_that_time_passes();
  }
}

void Timeline::host_waits_for_all() { host_waits_for(std::exchange(submitted_, {})); }

/// Directly, or by waiting for work in other streams that followed it.
bool Timeline::has_waited_for(std::uint32_t stream, std::uint32_t command) const {
  if (awaited_.includes(stream, command)) return true;
  const auto& commands = writer_.index().commands;
  Milestone ended = awaited_;
  for (auto later = latest_command(); later > command && !ended.includes(stream, command); --later) {
    if (!ended.includes(commands[later].stream, later)) continue;
    for (const std::uint32_t earlier : commands[later].after)
      ended.merge({commands[earlier].stream, earlier});
  }
  return ended.includes(stream, command);
}

bool Timeline::is_first_query(const Milestone& milestone) {
  const auto& commands = writer_.index().commands;
  std::erase_if(queried_, [&](auto command) { return awaited_.includes(commands[command].stream, command); });
  bool is_first = false;
  for (const auto& [stream, point] : milestone.latest())
    is_first |= queried_.insert(point.command).second && !has_waited_for(stream, point.command);
  return is_first;
}

void Timeline::add_news(tracing::TimeQuestion& question) {
  const trace::Index& index = writer_.index();
  for (; told_kernels_ < index.kernels.size(); ++told_kernels_)
    question.kernels.push_back(trace::encode(index.kernels[told_kernels_]));
  for (const auto& [waited_at, submitted_at] : std::exchange(untold_times_, {})) {
    question.commands.push_back({trace::encode(index.commands[told_commands_]),
                                 index.launch_chunks[told_commands_],
                                 reading_clocks_.erase(told_commands_) != 0, waited_at, submitted_at});
    ++told_commands_;
  }
}

tracing::TimeAnswer Timeline::ask(tracing::TimeQuestion question) {
  add_news(question);
  if (!question.ends_of.empty() || !question.readings_of.empty()) note_that_time_was_read();
  question.awaited = newly_awaited();
  question.waited_at = std::exchange(waited_at_, std::nullopt).value_or(0);
  writer_.share_as(process_folder().steps_file());
  tracing::TimeAnswer answer = tracing::ask(workspace(), process_folder(), question);
  set_simulated_host_time(answer.host_seconds);
  return answer;
}

void Timeline::finish() {
  if (has_read_time()) note_once(Note::ReadTime);
  writer_.finish();
  if (told_commands_ == 0) return;
  tracing::TimeQuestion rest;
  add_news(rest);
  tracing::leave_question(process_folder(), rest);
}

}  // namespace warpsim::runtime
