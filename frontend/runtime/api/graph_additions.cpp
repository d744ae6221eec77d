// Adding nodes to a graph.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/node_work.hpp"
#include "frontend/runtime/transfers.hpp"

using namespace warpsim::runtime;

namespace {

void add(cudaGraphNode_t* node, cudaGraph_t handle, const cudaGraphNode_t* after, size_t count, Work work) {
  require(node != nullptr);
  Graph& graph = Graph::from(handle);
  *node = graph.add(std::move(work), graph.own_nodes(after, count)).handle();
}

}  // namespace

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  return api([&] {
    add(node, graph, after, count, make_node(parameters));
    for (size_t index = 0; edges != nullptr && index < count; ++index)
      Node::from(*node).edges[&Node::from(after[index])] = edges[index];
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return api([&] { add(node, graph, after, count, EmptyWork{}); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* parameters) {
  return api([&] { add(node, graph, after, count, make_kernel_node(parameters)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* parameters) {
  return api([&] { add(node, graph, after, count, make_copy_3d(parameters)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return api([&] { add(node, graph, after, count, make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count, const void* symbol,
                                           const void* from, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind) {
  return api([&] { add(node, graph, after, count, make_copy_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return api([&] { add(node, graph, after, count, make_copy_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* parameters) {
  return api([&] { add(node, graph, after, count, make_fill(parameters)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* parameters) {
  return api([&] { add(node, graph, after, count, make_host_node(parameters)); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return api([&] { add(node, graph, after, count, make_child_node(child)); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count, cudaEvent_t event) {
  return api([&] { add(node, graph, after, count, make_record_node(event)); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return api([&] { add(node, graph, after, count, make_wait_node(event)); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* parameters) {
  return api([&] {
    add(node, graph, after, count, make_allocate_node(deref(parameters).bytesize, deref(parameters).dptr));
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* address) {
  return api([&] { add(node, graph, after, count, make_free_node(address)); });
}
