#include "frontend/injection/graphs.hpp"

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {
namespace {

const char* symbol_of_node(CUfunction function, CUkernel kernel) {
  return symbol_of(function != nullptr ? function : reinterpret_cast<CUfunction>(kernel));
}

}  // namespace

void Graphs::collect(CUgraph graph, Nodes& kernels) {
  constexpr const char* kFailure = "a graph cannot be read";
  std::size_t count = 0;
  check(driver().cuGraphGetNodes(graph, nullptr, &count), kFailure);
  std::vector<CUgraphNode> nodes(count);
  if (count != 0) check(driver().cuGraphGetNodes(graph, nodes.data(), &count), kFailure);
  for (const CUgraphNode node : nodes) {
    CUgraphNodeType type{};
    CUDA_KERNEL_NODE_PARAMS launch{};
    CUgraph child = nullptr;
    check(driver().cuGraphNodeGetType(node, &type), kFailure);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL &&
        driver().cuGraphKernelNodeGetParams(node, &launch) == CUDA_SUCCESS) {
      kernels.emplace_back(node, symbol_of_node(launch.func, launch.kern));
    } else if (type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      kernels.emplace_back(node, kUnlistedKernels);
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      check(driver().cuGraphChildGraphNodeGetGraph(node, &child), kFailure);
      collect(child, kernels);
    }
  }
}

void Graphs::set(CUgraphExec executable, CUgraph graph) {
  Nodes kernels;
  collect(graph, kernels);
  const std::scoped_lock lock(mutex_);
  kernels_[executable] = std::move(kernels);
}

void Graphs::set_kernel(CUgraphExec executable, CUgraphNode node, CUfunction function, CUkernel kernel) {
  const char* symbol = symbol_of_node(function, kernel);
  const std::scoped_lock lock(mutex_);
  for (auto& [each, its_symbol] : kernels_[executable]) {
    if (each == node) its_symbol = symbol;
  }
}

void Graphs::remove(CUgraphExec executable) {
  const std::scoped_lock lock(mutex_);
  kernels_.erase(executable);
}

std::vector<std::string> Graphs::symbols(CUgraphExec executable) const {
  const std::scoped_lock lock(mutex_);
  const auto found = kernels_.find(executable);
  if (found == kernels_.end()) return {kUnlistedKernels};
  std::vector<std::string> symbols;
  for (const auto& [node, symbol] : found->second) symbols.push_back(symbol);
  return symbols;
}

}  // namespace warpsim::injection
