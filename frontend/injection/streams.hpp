// What each captured launch, copy and fill has to wait for, from the program's streams, events and waits.
#pragma once

#include <cuda.h>

#include <deque>
#include <map>

#include "sim/trace/milestone.hpp"

namespace warpsim::injection {

/// Only one thread at a time may call.
class Streams {
 public:
  /// One of the program's streams, or a branch of a graph.
  struct Stream {
    std::uint32_t id = 0;
    int priority = 0;
    bool is_blocking = false;  // its work and the legacy stream's wait for each other
    trace::Milestone position;
  };

  Stream& named(CUstream handle);
  /// The same stream each time, which is none of the program's.
  Stream& branch(std::size_t number);
  /// Makes `command` the next on the timeline. It starts once the stream's previous one has reached `stage`.
  void add(trace::Command& command, Stream& stream, trace::Stage stage = trace::Stage::Ended);

  /// Where the stream's work so far ends.
  trace::Milestone end_of(Stream& stream);
  /// The stream's later work starts after `milestone`.
  void wait(Stream& stream, const trace::Milestone& milestone);
  void host_waits_for(const trace::Milestone& milestone);
  void host_waits_for_all() { host_waits_for(submitted_); }

  std::map<CUevent, trace::Milestone> events;

 private:
  Stream legacy_;
  std::map<unsigned long long, Stream> by_id_;
  std::deque<Stream> branches_;
  std::uint32_t streams_ = 1, commands_ = 0;
  trace::Milestone submitted_, awaited_;
  trace::Milestone blocking_work_;  // since the legacy stream's latest
  std::vector<std::uint32_t> newly_awaited_;
};

}  // namespace warpsim::injection
