#include "frontend/runtime/node_work.hpp"

#include <array>

#include "frontend/runtime/conditionals.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/event.hpp"
#include "frontend/runtime/graph.hpp"
#include "frontend/runtime/graph_memory.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/transfers.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

template <class Parameters>
KernelWork make_kernel(const Parameters& kernel) {
  return make_kernel_work(kernel.func, kernel.gridDim, kernel.blockDim,
                          argument_list(kernel.func, kernel.kernelParams, kernel.extra).data(),
                          kernel.sharedMemBytes);
}

}  // namespace

KernelWork make_kernel_node(const cudaKernelNodeParams* parameters) { return make_kernel(deref(parameters)); }

HostWork make_host_node(const cudaHostNodeParams* parameters) {
  require(deref(parameters).fn != nullptr);
  return *parameters;
}

ChildWork make_child_node(cudaGraph_t graph) {
  Graph::from(graph).forbid_copies();
  return {Graph::from(graph).clone()};
}
RecordWork make_record_node(cudaEvent_t event) { return {Event::from(event).handle()}; }
WaitWork make_wait_node(cudaEvent_t event) { return {Event::from(event).handle()}; }

AllocateWork make_allocate_node(std::size_t size, void*& address) {
  const auto memory = std::make_shared<GraphMemory>(size);
  address = memory->pointer();
  return {memory};
}

FreeWork make_free_node(void* address) {
  require(deref(context().memory.find(to_address(address))).graph_memory != nullptr);
  return {to_address(address)};
}

Work make_node(cudaGraphNodeParams* parameters) {
  cudaGraphNodeParams& node = deref(parameters);
  switch (node.type) {
    case cudaGraphNodeTypeEmpty: return EmptyWork{};
    case cudaGraphNodeTypeKernel: return make_kernel(node.kernel);
    case cudaGraphNodeTypeMemcpy: return make_copy_3d(&node.memcpy.copyParams);
    case cudaGraphNodeTypeMemset: {
      const cudaMemsetParams fill{node.memset.dst,         node.memset.pitch, node.memset.value,
                                  node.memset.elementSize, node.memset.width, node.memset.height};
      return make_fill(&fill);
    }
    case cudaGraphNodeTypeHost: {
      const cudaHostNodeParams host{node.host.fn, node.host.userData};
      return make_host_node(&host);
    }
    case cudaGraphNodeTypeEventRecord: return make_record_node(node.eventRecord.event);
    case cudaGraphNodeTypeWaitEvent: return make_wait_node(node.eventWait.event);
    case cudaGraphNodeTypeGraph:
      if (node.graph.ownership == cudaGraphChildGraphOwnershipMove)
        return ChildWork{Graph::from(node.graph.graph).clone()};
      return make_child_node(node.graph.graph);
    case cudaGraphNodeTypeMemAlloc: return make_allocate_node(node.alloc.bytesize, node.alloc.dptr);
    case cudaGraphNodeTypeMemFree: return make_free_node(node.free.dptr);
    case cudaGraphNodeTypeConditional: return make_conditional_node(node.conditional);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait: throw InputError("external semaphore nodes are not supported");
    default: throw CudaError{cudaErrorInvalidValue};
  }
}

cudaGraphNodeType node_type(const Work& work) {
  constexpr std::array<cudaGraphNodeType, std::variant_size_v<Work>> kByAlternative{
      cudaGraphNodeTypeEmpty,     cudaGraphNodeTypeKernel,     cudaGraphNodeTypeMemcpy,
      cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,       cudaGraphNodeTypeEventRecord,
      cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeGraph,      cudaGraphNodeTypeMemAlloc,
      cudaGraphNodeTypeMemFree,   cudaGraphNodeTypeConditional};
  return kByAlternative[work.index()];
}

}  // namespace warpsim::runtime
