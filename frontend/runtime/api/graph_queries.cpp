// Reading the nodes of a graph.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/graph_memory.hpp"
#include "frontend/runtime/node_work.hpp"

using namespace warpsim::runtime;

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return api([&] { deref(type) = node_type(Node::from(node).work); });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* is_enabled) {
  return api([&] { deref(is_enabled) = GraphExec::from(executable).copy_of(node).is_enabled ? 1 : 0; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  return api([&] {
    Node& node = Node::from(handle);
    auto& kernel = node.as<KernelWork>();
    node.argument_pointers.clear();
    for (const auto& parameter : context().modules.function(kernel.function).info.parameters) {
      node.argument_pointers.push_back(kernel.parameters.data() + parameter.offset);
    }
    const warpsim::trace::Launch& launch = kernel.launch;
    deref(parameters) = {.func = const_cast<void*>(kernel.function),
                         .gridDim = {launch.grid.x, launch.grid.y, launch.grid.z},
                         .blockDim = {launch.block.x, launch.block.y, launch.block.z},
                         .sharedMemBytes = launch.dynamic_shared_bytes,
                         .kernelParams = node.argument_pointers.data()};
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return api([&] {
    const auto& kernel = Node::from(node).as<KernelWork>();
    deref(value) = kernel.attributes.contains(id) ? kernel.attributes.at(id) : cudaKernelNodeAttrValue{};
    if (id == cudaLaunchAttributePriority) value->priority = kernel.priority.value_or(0);
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  return api([&] {
    const GraphMemory& memory = *Node::from(node).as<AllocateWork>().memory;
    deref(parameters) = {
        .poolProps = {.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice, 0}},
        .bytesize = memory.size(),
        .dptr = memory.pointer()};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return api([&] { deref(static_cast<Address*>(pointer)) = Node::from(node).as<FreeWork>().address; });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return api([&] { deref(parameters) = Node::from(node).as<CopyWork>(); });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return api([&] { deref(parameters) = Node::from(node).as<FillWork>(); });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return api([&] { deref(parameters) = Node::from(node).as<HostWork>(); });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return api([&] { deref(graph) = Node::from(node).as<ChildWork>().graph->handle(); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api([&] { deref(event) = Node::from(node).as<RecordWork>().event; });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api([&] { deref(event) = Node::from(node).as<WaitWork>().event; });
}
