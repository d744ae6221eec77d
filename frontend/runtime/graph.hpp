#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "frontend/runtime/handle.hpp"
#include "frontend/runtime/timeline.hpp"
#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

/// How far the source of an edge must have come, and the edge that says so.
trace::Stage stage_of(const cudaGraphEdgeData& edge);
cudaGraphEdgeData edge_for(trace::Stage stage);

struct UserObject;

struct Node : HasHandle<Node, cudaGraphNode_t, cudaErrorInvalidValue> {
  Node(Graph& owner, Work task) : graph(owner), work(std::move(task)) {}

  template <class Kind>
  Kind& as() {
    return deref(std::get_if<Kind>(&work));
  }

  cudaGraphEdgeData edge_from(const Node* dependency) const {
    const auto found = edges.find(dependency);
    return found != edges.end() ? found->second : cudaGraphEdgeData{};
  }

  Graph& graph;
  Work work;
  std::vector<Node*> dependencies;
  std::map<const Node*, cudaGraphEdgeData> edges;  // from those; a plain edge may be missing
  cudaGraphNode_t cloned_from = nullptr;
  bool is_enabled = true;
  std::vector<void*> argument_pointers;  // into a kernel's parameters, for the program that asks for them
};

class Graph : public HasHandle<Graph, cudaGraph_t, cudaErrorInvalidValue> {
 public:
  Graph() = default;

  /// In the order in which they were added.
  const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  /// Each after its dependencies. The nodes on or behind a cycle are left out.
  std::vector<const Node*> in_order() const;

  Node& add(Work work, std::vector<Node*> dependencies);
  void remove(const Node& node);
  /// The nodes that `handles` name, which must be distinct and of this graph.
  std::vector<Node*> own_nodes(const cudaGraphNode_t* handles, std::size_t count) const;

  /// Whether one of its nodes, or of those in the graphs within it, is such.
  bool holds(const std::function<bool(const Work&)>& is_such) const;
  /// For what CUDA does not allow of a graph that allocates or frees: taking anything out, or copying it.
  void forbid_memory_nodes() const;
  /// Nor may a graph with conditional nodes be copied.
  void forbid_copies() const;

  std::unique_ptr<Graph> clone() const;
  /// The copy of `original` in this clone or in the graphs within it, or null.
  Node* find_copy(cudaGraphNode_t original) const;

  std::vector<const Condition*> conditions;  // that were made for it
  std::weak_ptr<Graph> latest_instance;
  std::vector<std::shared_ptr<UserObject>> user_objects;  // once for each reference

 private:
  std::vector<std::unique_ptr<Node>> nodes_;
};

struct GraphExec : HasHandle<GraphExec, cudaGraphExec_t, cudaErrorInvalidValue> {
  GraphExec(std::shared_ptr<Graph> copy, unsigned long long instantiation_flags)
      : graph(std::move(copy)), flags(instantiation_flags) {}

  /// Its own node for one of the graph that it was made from.
  Node& copy_of(cudaGraphNode_t original) const { return deref(graph->find_copy(original)); }

  std::shared_ptr<Graph> graph;
  unsigned long long flags;
  Milestone latest_launch;  // launches of one executable graph never overlap
};

/// A child graph, or the bodies of a conditional node.
std::span<const std::shared_ptr<Graph>> subgraphs(const Work& work);
/// A copy that shares no such graph with `work`.
Work deep_copy(const Work& work);

}  // namespace warpsim::runtime
