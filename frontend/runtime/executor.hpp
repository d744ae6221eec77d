// Carries work out, as a rule as soon as it is submitted. The trace records the order that a GPU would have
// to keep.
#pragma once

#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/timeline.hpp"
#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

struct Placement {
  trace::Command command;             // with the stream, its priority and the graph launch
  bool has_kernel_priorities = true;  // a kernel's own replaces the stream's
};

/// Whether it holds a kernel that could wait for memory which others write.
bool may_poll(const Work& work);
bool reads_pageable_memory(const Work& work);

/// Runs `work` after `start`. Returns its end.
Milestone execute(const Work& work, const Placement& placement, const Milestone& start);

/// Runs a graph's nodes, those that may overlap in different streams.
Milestone execute(const Graph& graph, const Placement& placement, const Milestone& start);

}  // namespace warpsim::runtime
