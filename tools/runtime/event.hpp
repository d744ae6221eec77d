#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tools/runtime/handle.hpp"
#include "tools/runtime/timeline.hpp"

namespace warpsim::runtime {

struct Capture;
struct Node;

struct Event : HasHandle<Event, cudaEvent_t, cudaErrorInvalidResourceHandle> {
  explicit Event(unsigned creation_flags) : flags(creation_flags) {}

  unsigned flags;
  Milestone milestone;
  std::optional<std::uint32_t> commands_before;  // once it has been recorded

  /// If its latest record was in a capture: that capture, and the nodes that it stands for.
  std::weak_ptr<Capture> capture;
  std::vector<Node*> captured_nodes;
};

}  // namespace warpsim::runtime
