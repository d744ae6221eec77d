// Carries work out as soon as it is submitted. The trace records the order that a GPU would have to keep.
#pragma once

#include "tools/runtime/graph.hpp"
#include "tools/runtime/timeline.hpp"
#include "tools/runtime/work.hpp"

namespace warpsim::runtime {

/// Runs `work` after `start`. `placement` gives its stream, priority and graph launch. Returns its end.
Milestone execute(const Work& work, const trace::Command& placement, const Milestone& start);

/// Runs a graph's nodes, those that may overlap in different streams.
Milestone execute(const Graph& graph, const trace::Command& placement, const Milestone& start);

}  // namespace warpsim::runtime
