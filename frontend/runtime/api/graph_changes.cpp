// Changing the nodes of a graph, or of an executable graph.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/node_work.hpp"
#include "frontend/runtime/transfers.hpp"

using namespace warpsim::runtime;

namespace {

void copy_attributes(KernelWork& to, const KernelWork& from) {
  for (const auto& [id, value] : from.attributes) set_launch_attribute(to, id, value);
  // A captured node has these from its stream.
  to.priority = from.priority;
  to.launch.window = from.launch.window;
}

void change(Node& node, Work work) {
  require(node.work.index() == work.index());
  // Attributes are set apart from parameters, and outlast them.
  if (auto* kernel = std::get_if<KernelWork>(&work)) copy_attributes(*kernel, node.as<KernelWork>());
  node.work = std::move(work);
}

}  // namespace

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return api([&] { copy_attributes(Node::from(to).as<KernelWork>(), Node::from(from).as<KernelWork>()); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return api([&] { set_launch_attribute(Node::from(node).as<KernelWork>(), id, deref(value)); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned is_enabled) {
  return api([&] { GraphExec::from(executable).copy_of(node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return api([&] { change(Node::from(node), make_node(parameters)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_node(parameters)); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  return api([&] { change(Node::from(node), make_kernel_node(parameters)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_kernel_node(parameters)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  return api([&] { change(Node::from(node), make_copy_3d(parameters)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_copy_3d(parameters)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return api([&] { change(Node::from(node), make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_copy(to, from, bytes, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return api([&] { change(Node::from(node), make_copy_to_symbol(symbol, from, bytes, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void* symbol, const void* from, size_t bytes,
                                                     size_t offset, cudaMemcpyKind kind) {
  return api([&] {
    change(GraphExec::from(executable).copy_of(node), make_copy_to_symbol(symbol, from, bytes, offset, kind));
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                                   size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return api([&] { change(Node::from(node), make_copy_from_symbol(to, symbol, bytes, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return api([&] {
    change(GraphExec::from(executable).copy_of(node), make_copy_from_symbol(to, symbol, bytes, offset, kind));
  });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return api([&] { change(Node::from(node), make_fill(parameters)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_fill(parameters)); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return api([&] { change(Node::from(node), make_host_node(parameters)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_host_node(parameters)); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_child_node(child)); });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api([&] { change(Node::from(node), make_record_node(event)); });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_record_node(event)); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return api([&] { change(Node::from(node), make_wait_node(event)); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return api([&] { change(GraphExec::from(executable).copy_of(node), make_wait_node(event)); });
}
