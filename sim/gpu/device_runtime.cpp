#include "sim/gpu/device_runtime.hpp"

#include <algorithm>
#include <utility>

namespace warpsim::gpu {

using engine::from_seconds;
using engine::Time;
using trace::ChildStream;
using trace::DeviceCall;

std::uint32_t DeviceRuntime::in_same_tree(std::uint32_t command, std::uint32_t number) const {
  return command - streams_.command(command).descent.number + number;
}

void DeviceRuntime::add_child(std::uint32_t command) {
  const trace::Descent& descent = streams_.command(command).descent;
  Node& child = nodes_[command];
  for (const std::uint32_t earlier : descent.after) {
    nodes_.at(in_same_tree(command, earlier)).followers.push_back(command);
    ++child.ready.waits_for;
    ++child.complete.waits_for;
  }
  Node& parent = nodes_[in_same_tree(command, descent.parent)];
  if (descent.stream == ChildStream::Tail) {
    parent.held_tails.push_back(command);
    parent.has_tails = true;
    ++parent.tails;
  } else {
    parent.unrequested.emplace(descent.request, command);
    ++parent.children;
  }
}

Time DeviceRuntime::duration_of(DeviceCall::Kind kind, unsigned threads, Time now) {
  const auto for_all = [&](const config::CallCost& cost) {
    return from_seconds(cost.time + (threads - 1) * cost.thread_time);
  };
  switch (kind) {
    case DeviceCall::Query: return from_seconds(config_.query_time);
    case DeviceCall::Stream: return from_seconds(config_.stream_time);
    case DeviceCall::Event: return for_all(config_.event);
    case DeviceCall::Malloc:
      return heap_.reserve(now, threads * from_seconds(config_.malloc_interval)) - now +
             for_all(config_.malloc);
    case DeviceCall::Free: return for_all(config_.free);
    case DeviceCall::Buffer: return for_all(config_.buffer);
    case DeviceCall::Launch: return for_all(config_.launch);
    case DeviceCall::Transfer: return for_all(config_.buffer) + for_all(config_.launch);
    default: return 0;
  }
}

Time DeviceRuntime::call(std::uint32_t command, DeviceCall call, unsigned threads, Time now) {
  Time duration = duration_of(call.kind, threads, now);
  if (is_cold_ && call.kind >= DeviceCall::Event && !std::exchange(has_been_called_, true))
    duration += from_seconds(config_.cold_latency);
  times_in_calls_[command] += duration;
  const auto parent = nodes_.find(command);
  for (std::uint32_t request = 0; request < call.requests && parent != nodes_.end(); ++request) {
    if (const auto child = parent->second.unrequested.extract(call.first_request + request))
      pass(Event::Ready, child.mapped(), now + duration + from_seconds(config_.start_latency));
  }
  return now + duration;
}

Time DeviceRuntime::time_in_calls(std::uint32_t command) const {
  const auto found = times_in_calls_.find(command);
  return found != times_in_calls_.end() ? found->second : 0;
}

void DeviceRuntime::pass(Event::Kind kind, std::uint32_t command, Time at) {
  Node& node = nodes_.at(command);
  Join& join = kind == Event::Ready ? node.ready : node.complete;
  join.at = std::max(join.at, at);
  if (--join.waits_for == 0) events_.push({join.at, kind, command});
}

void DeviceRuntime::work_ended(std::uint32_t command, Time now) {
  const auto found = nodes_.find(command);
  if (found == nodes_.end()) return streams_.reach(command, trace::Stage::Ended, now);
  Node& node = found->second;
  node.has_ended = true;
  // A trace that was written by hand may leave the calls out.
  for (const auto& [request, child] : std::exchange(node.unrequested, {})) pass(Event::Ready, child, now);
  finish_if_done(command, now);
}

void DeviceRuntime::finish_if_done(std::uint32_t command, Time now) {
  Node& node = nodes_.at(command);
  if (!node.has_ended || node.children != 0) return;
  for (const std::uint32_t tail : std::exchange(node.held_tails, {}))
    pass(Event::Ready, tail, now + from_seconds(config_.tail_gap));
  if (node.tails != 0) return;
  for (const std::uint32_t follower : node.followers)
    pass(Event::Ready, follower, now + from_seconds(config_.stream_gap));
  // Its last tail launch has taken its place, and is complete.
  pass(Event::Complete, command, node.has_tails ? now : now + completion_latency(now));
}

// Grids that are done at about the same time are completed together, each by one thread of a warp.
Time DeviceRuntime::completion_latency(Time now) {
  while (!completions_.empty() && completions_.top() <= now) completions_.pop();
  const auto others = static_cast<double>(std::min<std::size_t>(completions_.size(), isa::kWarpSize - 1));
  const Time own = from_seconds(config_.completion.time + others * config_.completion.thread_time);
  completions_.push(now + own);
  return own + (is_cold_ ? from_seconds(config_.cold_latency) : 0);
}

void DeviceRuntime::complete(std::uint32_t command, Time now) {
  const Node node = std::move(nodes_.extract(command).mapped());
  for (const std::uint32_t follower : node.followers)
    pass(Event::Complete, follower, now + from_seconds(config_.stream_completion_interval));
  streams_.reach(command, trace::Stage::Ended, now);
  const trace::Descent& descent = streams_.command(command).descent;
  if (descent.number == 0) return;
  const std::uint32_t parent = in_same_tree(command, descent.parent);
  --(descent.stream == ChildStream::Tail ? nodes_.at(parent).tails : nodes_.at(parent).children);
  finish_if_done(parent, now);
}

void DeviceRuntime::run_next_event() {
  const Event event = events_.top();
  events_.pop();
  if (event.kind == Event::Complete) return complete(event.command, event.at);
  const bool has_stream = streams_.command(event.command).descent.stream != ChildStream::FireAndForget;
  const double interval = has_stream ? config_.stream_start_interval : config_.start_interval;
  streams_.start_child(event.command, starts_.reserve(event.at, from_seconds(interval)));
}

}  // namespace warpsim::gpu
