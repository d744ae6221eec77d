// Conditional nodes of graphs, and the values that kernels steer them by.
#pragma once

#include <optional>

#include "frontend/runtime/executor.hpp"

namespace warpsim::runtime {

/// It lasts as long as the program, since kernels may keep its handle.
struct Condition {
  void set(unsigned new_value);

  std::optional<unsigned> default_value;
  unsigned value = 0;
  bool has_node = false;
};

cudaGraphConditionalHandle create_condition(Graph& graph, std::optional<unsigned> default_value);
/// Null if there is none.
Condition* find_condition(cudaGraphConditionalHandle handle);

/// Hands its empty bodies to the program in `parameters`.
ConditionalWork make_conditional_node(cudaConditionalNodeParams& parameters);
/// Whether each condition has its node, and the bodies hold only what they may.
bool has_valid_conditionals(const Graph& graph);

/// Each launch of a graph begins with this. Returns its end.
Milestone assign_default_conditions(const Graph& graph, const Placement& placement, const Milestone& start);
Milestone run_conditional(const ConditionalWork& work, const Placement& placement, const Milestone& start);

}  // namespace warpsim::runtime
