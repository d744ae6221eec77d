#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/runtime/handle.hpp"
#include "frontend/runtime/timeline.hpp"

namespace warpsim::runtime {

struct Capture;
struct Node;

struct Event : HasHandle<Event, cudaEvent_t, cudaErrorInvalidResourceHandle> {
  explicit Event(unsigned creation_flags) : flags(creation_flags) {}

  void record(Milestone reached) {
    milestone = std::move(reached);
    is_recorded = true;
    seconds.reset();
    capture.reset();
  }

  /// Other processes see only memory, so that must be final once such an event is recorded.
  bool is_interprocess() const { return (flags & cudaEventInterprocess) != 0; }

  unsigned flags;
  Milestone milestone;
  bool is_recorded = false;
  std::optional<std::uint32_t> command;  // that takes its time stamp
  std::optional<double> seconds;         // that stamp, once the program has asked for it

  /// If its latest record was in a capture: that capture, and the nodes that it stands for.
  std::weak_ptr<Capture> capture;
  std::vector<Node*> captured_nodes;
  trace::Stage captured_stage = trace::Stage::Ended;
};

}  // namespace warpsim::runtime
