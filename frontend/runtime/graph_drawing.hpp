#pragma once

#include <string>

#include "frontend/runtime/graph.hpp"

namespace warpsim::runtime {

/// The graph in Graphviz's language.
std::string to_dot(const Graph& graph);

}  // namespace warpsim::runtime
