#pragma once

#include <cstdint>
#include <map>
#include <queue>
#include <unordered_map>
#include <vector>

#include "sim/gpu/streams.hpp"
#include "sim/trace/device_call.hpp"

namespace warpsim::gpu {

/// The driver's code on the GPU, which answers kernels' calls, starts their children and completes them. A
/// grid is done when it has ended and its children are complete. It is complete some time after that.
class DeviceRuntime {
 public:
  /// One that `is_cold` finds none of its code and tables in the caches.
  DeviceRuntime(const config::DeviceRuntime& config, Streams& streams, bool is_cold)
      : config_(config), streams_(streams), is_cold_(is_cold) {}

  /// A child that the streams have been given, before its root starts.
  void add_child(std::uint32_t command);
  /// Some threads of one of a launch's warps make a call. Gives when it returns.
  engine::Time call(std::uint32_t command, trace::DeviceCall call, unsigned threads, engine::Time now);
  /// A launch's own blocks have ended, or a child's copy or fill has.
  void work_ended(std::uint32_t command, engine::Time now);

  engine::Time next_event() const { return events_.empty() ? engine::kNever : events_.top().at; }
  void run_next_event();

  /// Summed over a launch's own warps.
  engine::Time time_in_calls(std::uint32_t command) const;

 private:
  struct Event {
    enum Kind : std::uint8_t { Complete, Ready };

    engine::Time at;
    Kind kind;
    std::uint32_t command;

    auto operator<=>(const Event&) const = default;
  };

  /// Happens once all that it waits for has.
  struct Join {
    unsigned waits_for = 1;
    engine::Time at = 0;
  };

  struct Node {
    Join ready, complete;
    std::vector<std::uint32_t> followers;                     // siblings
    std::multimap<std::uint32_t, std::uint32_t> unrequested;  // children, by request
    std::vector<std::uint32_t> held_tails;
    unsigned children = 0, tails = 0;  // that are not complete
    bool has_tails = false, has_ended = false;
  };

  std::uint32_t in_same_tree(std::uint32_t command, std::uint32_t number) const;
  engine::Time duration_of(trace::DeviceCall::Kind kind, unsigned threads, engine::Time now);
  void pass(Event::Kind kind, std::uint32_t command, engine::Time at);
  void finish_if_done(std::uint32_t command, engine::Time now);
  engine::Time completion_latency(engine::Time now);
  void complete(std::uint32_t command, engine::Time now);

  const config::DeviceRuntime& config_;
  Streams& streams_;
  bool is_cold_, has_been_called_ = false;
  engine::Port starts_, heap_;
  std::unordered_map<std::uint32_t, Node> nodes_;  // of trees, until they are complete
  std::unordered_map<std::uint32_t, engine::Time> times_in_calls_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::priority_queue<engine::Time, std::vector<engine::Time>, std::greater<>> completions_;  // under way
};

}  // namespace warpsim::gpu
