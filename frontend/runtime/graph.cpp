#include "frontend/runtime/graph.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace warpsim::runtime {

trace::Stage stage_of(const cudaGraphEdgeData& edge) {
  if (edge.from_port == cudaGraphKernelNodePortLaunchCompletion) return trace::Stage::Started;
  return edge.from_port == cudaGraphKernelNodePortProgrammatic ? trace::Stage::Triggered
                                                               : trace::Stage::Ended;
}

cudaGraphEdgeData edge_for(trace::Stage stage) {
  if (stage == trace::Stage::Started) return {.from_port = cudaGraphKernelNodePortLaunchCompletion};
  if (stage == trace::Stage::Ended) return {};
  return {.from_port = cudaGraphKernelNodePortProgrammatic, .type = cudaGraphDependencyTypeProgrammatic};
}

std::vector<const Node*> Graph::in_order() const {
  // Of the nodes that are ready, the earliest added goes first: a captured graph keeps its order.
  std::set<std::size_t> ready;
  std::vector<std::size_t> unmet(nodes_.size());
  std::unordered_map<const Node*, std::vector<std::size_t>> dependents;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    unmet[index] = nodes_[index]->dependencies.size();
    if (unmet[index] == 0) ready.insert(index);
    for (const Node* dependency : nodes_[index]->dependencies) dependents[dependency].push_back(index);
  }
  std::vector<const Node*> order;
  while (!ready.empty()) {
    order.push_back(nodes_[ready.extract(ready.begin()).value()].get());
    for (const std::size_t dependent : dependents[order.back()]) {
      if (--unmet[dependent] == 0) ready.insert(dependent);
    }
  }
  return order;
}

Node& Graph::add(Work work, std::vector<Node*> dependencies) {
  Node& node = *nodes_.emplace_back(std::make_unique<Node>(*this, std::move(work)));
  node.dependencies = std::move(dependencies);
  return node;
}

void Graph::remove(const Node& node) {
  for (const auto& other : nodes_) {
    std::erase(other->dependencies, &node);
    other->edges.erase(&node);
  }
  std::erase_if(nodes_, [target = &node](const auto& other) { return other.get() == target; });
}

std::vector<Node*> Graph::own_nodes(const cudaGraphNode_t* handles, std::size_t count) const {
  require(handles != nullptr || count == 0);
  std::vector<Node*> found;
  for (std::size_t index = 0; index < count; ++index) {
    Node& node = Node::from(handles[index]);
    require(&node.graph == this && std::ranges::count(found, &node) == 0);
    found.push_back(&node);
  }
  return found;
}

bool Graph::holds(const std::function<bool(const Work&)>& is_such) const {
  return std::ranges::any_of(nodes_, [&](const auto& node) {
    return is_such(node->work) || std::ranges::any_of(subgraphs(node->work), [&](const auto& inner) {
             return inner->holds(is_such);
           });
  });
}

void Graph::forbid_memory_nodes() const {
  const auto is_memory_node = [](const Work& work) {
    return std::holds_alternative<AllocateWork>(work) || std::holds_alternative<FreeWork>(work);
  };
  require(!holds(is_memory_node), cudaErrorNotSupported);
}

void Graph::forbid_copies() const {
  forbid_memory_nodes();
  require(!holds([](const Work& work) { return std::holds_alternative<ConditionalWork>(work); }),
          cudaErrorNotSupported);
}

std::unique_ptr<Graph> Graph::clone() const {
  auto copy = std::make_unique<Graph>();
  copy->user_objects = user_objects;
  std::unordered_map<const Node*, Node*> copies;
  for (const auto& node : nodes_) {
    Node& added = copy->add(deep_copy(node->work), node->dependencies);
    added.cloned_from = node->handle();
    copies[node.get()] = &added;
  }
  for (const auto& node : nodes_) {
    Node& added = *copies.at(node.get());
    for (Node*& dependency : added.dependencies) dependency = copies.at(dependency);
    for (const auto& [dependency, edge] : node->edges) added.edges[copies.at(dependency)] = edge;
  }
  return copy;
}

Node* Graph::find_copy(cudaGraphNode_t original) const {
  for (const auto& node : nodes_) {
    if (node->cloned_from == original) return node.get();
    for (const auto& inner : subgraphs(node->work)) {
      if (Node* found = inner->find_copy(original)) return found;
    }
  }
  return nullptr;
}

std::span<const std::shared_ptr<Graph>> subgraphs(const Work& work) {
  if (const auto* child = std::get_if<ChildWork>(&work)) return {&child->graph, 1};
  if (const auto* conditional = std::get_if<ConditionalWork>(&work)) return conditional->bodies;
  return {};
}

Work deep_copy(const Work& work) {
  if (const auto* child = std::get_if<ChildWork>(&work)) return ChildWork{child->graph->clone()};
  Work copy = work;
  if (auto* conditional = std::get_if<ConditionalWork>(&copy)) {
    for (std::shared_ptr<Graph>& body : conditional->bodies) body = body->clone();
  }
  return copy;
}

}  // namespace warpsim::runtime
