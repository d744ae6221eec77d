#include "frontend/injection/graphs.hpp"

#include <algorithm>
#include <queue>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

constexpr const char* kUnreadable = "a graph cannot be read";

struct Vertex {
  CUgraphNode node = nullptr;
  std::vector<GraphStep::Dependency> after;  // by their places in the driver's list
  std::vector<std::size_t> dependents;
  std::size_t waits_for = 0;
};

std::vector<Vertex> vertices_of(CUgraph graph) {
  std::size_t count = 0;
  check(driver().cuGraphGetNodes(graph, nullptr, &count), kUnreadable);
  std::vector<CUgraphNode> nodes(count);
  if (count != 0) check(driver().cuGraphGetNodes(graph, nodes.data(), &count), kUnreadable);
  std::map<CUgraphNode, std::size_t> places;
  for (const CUgraphNode node : nodes) places.emplace(node, places.size());

  std::vector<Vertex> vertices(nodes.size());
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    Vertex& vertex = vertices[place];
    vertex.node = nodes[place];
    check(driver().cuGraphNodeGetDependencies(vertex.node, nullptr, nullptr, &vertex.waits_for), kUnreadable);
    count = vertex.waits_for;
    if (count == 0) continue;
    std::vector<CUgraphNode> earlier(count);
    std::vector<CUgraphEdgeData> edges(count);
    check(driver().cuGraphNodeGetDependencies(vertex.node, earlier.data(), edges.data(), &count),
          kUnreadable);
    for (std::size_t i = 0; i < count; ++i) {
      vertex.after.push_back({places.at(earlier[i]), edges[i].type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC});
      vertices[places.at(earlier[i])].dependents.push_back(place);
    }
  }
  return vertices;
}

std::string symbol_of_node(CUgraphNode node, CUgraphNodeType type) {
  CUDA_KERNEL_NODE_PARAMS launch{};
  if (type == CU_GRAPH_NODE_TYPE_KERNEL && driver().cuGraphKernelNodeGetParams(node, &launch) == CUDA_SUCCESS)
    return symbol_of(handle_of(launch));
  return type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_CONDITIONAL ? kUnlistedKernels : "";
}

bool can_run_alone(const GraphStep& step) {
  constexpr std::array kTypes{CU_GRAPH_NODE_TYPE_KERNEL, CU_GRAPH_NODE_TYPE_MEMCPY, CU_GRAPH_NODE_TYPE_MEMSET,
                              CU_GRAPH_NODE_TYPE_EMPTY, CU_GRAPH_NODE_TYPE_GRAPH};
  return std::ranges::count(kTypes, step.type) != 0 && step.symbol != kUnlistedKernels;
}

}  // namespace

CUfunction handle_of(const CUDA_KERNEL_NODE_PARAMS& launch) {
  return launch.func != nullptr ? launch.func : reinterpret_cast<CUfunction>(launch.kern);
}

GraphCopy::GraphCopy(CUgraph original) {
  if (driver().cuGraphClone(&clone_, original) != CUDA_SUCCESS) clone_ = nullptr;
  add_steps(clone_ != nullptr ? clone_ : original, {});
  if (clone_ == nullptr || !std::ranges::all_of(steps, can_run_alone))
    obstacle = "with other nodes than kernels, copies, fills and child graphs";
}

GraphCopy::~GraphCopy() {
  if (clone_ != nullptr) driver().cuGraphDestroy(clone_);
}

/// As near to the order of their creation as the dependencies allow.
void GraphCopy::add_steps(CUgraph graph, const std::vector<GraphStep::Dependency>& start) {
  std::vector<Vertex> vertices = vertices_of(graph);
  std::vector<std::size_t> step_of(vertices.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t place = 0; place < vertices.size(); ++place) {
    if (vertices[place].waits_for == 0) ready.push(place);
  }
  while (!ready.empty()) {
    const std::size_t place = ready.top();
    ready.pop();
    GraphStep step{.node = vertices[place].node, .after = vertices[place].after};
    for (GraphStep::Dependency& dependency : step.after) dependency.step = step_of[dependency.step];
    if (step.after.empty()) step.after = start;
    check(driver().cuGraphNodeGetType(step.node, &step.type), kUnreadable);
    step.symbol = symbol_of_node(step.node, step.type);
    if (step.type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      check(driver().cuGraphChildGraphNodeGetGraph(step.node, &child), kUnreadable);
      const std::size_t first = steps.size();
      add_steps(child, step.after);
      for (std::size_t inner = first; inner < steps.size(); ++inner) step.after.push_back({inner});
    }
    step_of[place] = steps.size();
    steps.push_back(std::move(step));
    for (const std::size_t later : vertices[place].dependents) {
      if (--vertices[later].waits_for == 0) ready.push(later);
    }
  }
}

void GraphCopy::set_kernel(CUgraphNode original, const CUDA_KERNEL_NODE_PARAMS& launch) {
  CUgraphNode node = nullptr;
  if (clone_ == nullptr) return;
  if (driver().cuGraphNodeFindInClone(&node, original, clone_) != CUDA_SUCCESS ||
      driver().cuGraphKernelNodeSetParams(node, &launch) != CUDA_SUCCESS) {
    obstacle = "of which a kernel was changed in a way that a capture cannot follow";
    return;
  }
  std::ranges::find(steps, node, &GraphStep::node)->symbol = symbol_of(handle_of(launch));
}

void Graphs::set(CUgraphExec executable, CUgraph graph) {
  auto copy = std::make_shared<GraphCopy>(graph);
  const std::scoped_lock lock(mutex_);
  copies_[executable] = std::move(copy);
}

void Graphs::remove(CUgraphExec executable) {
  const std::scoped_lock lock(mutex_);
  copies_.erase(executable);
}

std::shared_ptr<GraphCopy> Graphs::find(CUgraphExec executable) const {
  const std::scoped_lock lock(mutex_);
  const auto found = copies_.find(executable);
  return found != copies_.end() ? found->second : nullptr;
}

CUgraphExec Graphs::empty_graph() {
  constexpr const char* kFailure = "an empty graph cannot be made";
  unsigned long long context = 0;
  check(driver().cuCtxGetId(nullptr, &context), kFailure);
  const std::scoped_lock lock(mutex_);
  CUgraphExec& executable = empty_graphs_[context];
  if (executable != nullptr) return executable;
  CUgraph graph = nullptr;
  check(driver().cuGraphCreate(&graph, 0), kFailure);
  check(driver().cuGraphInstantiate(&executable, graph, 0), kFailure);
  driver().cuGraphDestroy(graph);
  return executable;
}

}  // namespace warpsim::injection
