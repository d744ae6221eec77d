// Whole graphs: their shape, and instantiating, updating and launching them.
#include <algorithm>
#include <fstream>
#include <unordered_map>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/conditionals.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/graph_drawing.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim::runtime;

namespace {

/// CUDA's way of returning a list: only its length if `items` is null, or else as much as `*count` has room
/// for.
void write_list(const std::vector<Node*>& nodes, cudaGraphNode_t* items, size_t* count) {
  const size_t room = deref(count);
  *count = items == nullptr ? nodes.size() : std::min(room, nodes.size());
  if (items == nullptr) return;
  for (size_t index = 0; index < room; ++index)
    items[index] = index < nodes.size() ? nodes[index]->handle() : nullptr;
}

/// The same for edges, each as its source and its target. Any of the three lists may be null.
void write_edges(const std::vector<Node*>& sources, const std::vector<Node*>& targets, cudaGraphNode_t* from,
                 cudaGraphNode_t* to, cudaGraphEdgeData* edges, size_t* count) {
  size_t room = deref(count);
  for (size_t index = 0; edges != nullptr && index < room; ++index)
    edges[index] = index < sources.size() ? targets[index]->edge_from(sources[index]) : cudaGraphEdgeData{};
  write_list(sources, from, to == nullptr ? count : &room);
  if (to != nullptr) write_list(targets, to, count);
}

template <class Predicate>
std::vector<Node*> nodes_where(const Graph& graph, Predicate is_wanted) {
  std::vector<Node*> found;
  for (const auto& node : graph.nodes()) {
    if (is_wanted(*node)) found.push_back(node.get());
  }
  return found;
}

bool depends_on(const Node& node, const Node& other) {
  return std::ranges::count(node.dependencies, &other) != 0;
}

Node& node_of(cudaGraph_t graph, const cudaGraphNode_t* handles, size_t index) {
  require(handles != nullptr);
  return *Graph::from(graph).own_nodes(handles + index, 1).front();
}

bool has_cycle(const Graph& graph) {
  return graph.in_order().size() != graph.nodes().size() ||
         std::ranges::any_of(graph.nodes(), [](const auto& node) {
           return std::ranges::any_of(subgraphs(node->work),
                                      [](const auto& inner) { return has_cycle(*inner); });
         });
}

/// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare(const Graph& old_graph, const Graph& new_graph) {
  const auto& old_nodes = old_graph.nodes();
  const auto& new_nodes = new_graph.nodes();
  if (old_nodes.size() != new_nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  std::unordered_map<const Node*, const Node*> counterpart;
  for (size_t index = 0; index < old_nodes.size(); ++index)
    counterpart[old_nodes[index].get()] = new_nodes[index].get();
  for (size_t index = 0; index < old_nodes.size(); ++index) {
    const Node& before = *old_nodes[index];
    Node& after = *new_nodes[index];
    if (!std::ranges::equal(before.dependencies, after.dependencies, {},
                            [&](const Node* node) { return counterpart[node]; })) {
      return {cudaGraphExecUpdateErrorTopologyChanged, after.handle()};
    }
    if (before.work.index() != after.work.index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, after.handle()};
    const auto* conditional = std::get_if<ConditionalWork>(&before.work);
    if (conditional == nullptr) continue;
    const auto& changed = after.as<ConditionalWork>();
    if (changed.type != conditional->type || changed.bodies.size() != conditional->bodies.size())
      return {cudaGraphExecUpdateErrorNotSupported, after.handle()};
    for (size_t body = 0; body < changed.bodies.size(); ++body) {
      const cudaGraphExecUpdateResultInfo inner = compare(*conditional->bodies[body], *changed.bodies[body]);
      if (inner.result != cudaGraphExecUpdateSuccess) return inner;
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return api([&] {
    require(flags == 0);
    create<Graph>(graph);
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned default_value, unsigned flags) {
  return api([&] {
    require(handle != nullptr && flags <= cudaGraphCondAssignDefault);
    *handle = create_condition(Graph::from(graph), flags != 0 ? std::optional(default_value) : std::nullopt);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&] { delete &Graph::from(graph); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return api([&] {
    require(clone != nullptr);
    Graph::from(graph).forbid_copies();
    *clone = Graph::from(graph).clone().release()->handle();
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t original, cudaGraph_t clone) {
  return api([&] { deref(copy) = deref(Graph::from(clone).find_copy(original)).handle(); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t handle) {
  return api([&] {
    const Node& node = Node::from(handle);
    node.graph.forbid_memory_nodes();
    node.graph.remove(node);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(
      [&] { write_list(nodes_where(Graph::from(graph), [](const Node&) { return true; }), nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api([&] {
    const auto is_root = [](const Node& node) { return node.dependencies.empty(); };
    write_list(nodes_where(Graph::from(graph), is_root), nodes, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         cudaGraphEdgeData* edges, size_t* count) {
  return api([&] {
    Node& target = Node::from(node);
    write_edges(target.dependencies, std::vector(target.dependencies.size(), &target), nodes, nullptr, edges,
                count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                           cudaGraphEdgeData* edges, size_t* count) {
  return api([&] {
    Node& node = Node::from(handle);
    const std::vector targets =
        nodes_where(node.graph, [&](const Node& other) { return depends_on(other, node); });
    write_edges(std::vector(targets.size(), &node), targets, nullptr, nodes, edges, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              cudaGraphEdgeData* edges, size_t* count) {
  return api([&] {
    require((from == nullptr) == (to == nullptr));
    std::vector<Node*> sources, targets;
    for (const auto& node : Graph::from(graph).nodes()) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node.get());
    }
    write_edges(sources, targets, from, to, edges, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                     size_t count) {
  return api([&] {
    for (size_t index = 0; index < count; ++index) {
      Node& source = node_of(graph, from, index);
      Node& target = node_of(graph, to, index);
      require(&source != &target && !depends_on(target, source));
      target.dependencies.push_back(&source);
      target.edges[&source] = edges != nullptr ? edges[index] : cudaGraphEdgeData{};
    }
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* /*edges*/,
                                        size_t count) {
  return api([&] {
    Graph::from(graph).forbid_memory_nodes();
    for (size_t index = 0; index < count; ++index) {
      require(std::erase(node_of(graph, to, index).dependencies, &node_of(graph, from, index)) != 0);
    }
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*detail*/) {
  return api([&] {
    const std::string text = to_dot(Graph::from(graph));
    require(static_cast<bool>(std::ofstream(&deref(path)) << text << std::flush), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t handle, unsigned long long flags) {
  return api([&] {
    Graph& graph = Graph::from(handle);
    require(!has_cycle(graph) && has_valid_conditionals(graph));
    if (!graph.latest_instance.expired()) graph.forbid_copies();
    const std::shared_ptr<Graph> instance = graph.clone();
    create<GraphExec>(executable, instance, flags);
    graph.latest_instance = instance;
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return last_error() = cudaErrorInvalidValue;
  const cudaError_t result = cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = result == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return result;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return api([&] { deref(flags) = GraphExec::from(executable).flags; });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t handle,
                                cudaGraphExecUpdateResultInfo* result) {
  return api([&] {
    const Graph& installed = *GraphExec::from(executable).graph;
    const Graph& graph = Graph::from(handle);
    deref(result) = compare(installed, graph);
    require(result->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    for (size_t index = 0; index < graph.nodes().size(); ++index) {
      installed.nodes()[index]->work = deep_copy(graph.nodes()[index]->work);
    }
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t /*stream*/) {
  return api([&] { GraphExec::from(executable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api([&] { Stream::named(stream).launch(GraphExec::from(executable)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api([&] { context().held.destroy(GraphExec::from(executable)); });
}
