// The nodes of a graph whose parameters the driver spells differently from the runtime.
#include "frontend/driver/contexts.hpp"
#include "frontend/driver/copies.hpp"

using namespace warpsim::driver;

namespace {

template <class Runtime, class Driver>
Runtime translate_kernel(const Driver& node) {
  Runtime kernel{};
  kernel.func = node.func != nullptr ? static_cast<void*>(node.func) : node.kern;
  kernel.gridDim = {node.gridDimX, node.gridDimY, node.gridDimZ};
  kernel.blockDim = {node.blockDimX, node.blockDimY, node.blockDimZ};
  kernel.sharedMemBytes = node.sharedMemBytes;
  kernel.kernelParams = node.kernelParams;
  kernel.extra = node.extra;
  return kernel;
}

cudaKernelNodeParams translate(const CUDA_KERNEL_NODE_PARAMS& node) {
  return translate_kernel<cudaKernelNodeParams>(node);
}
cudaMemcpy3DParms translate(const CUDA_MEMCPY3D& node) { return to_runtime(node); }

/// As `forward`, for a call whose last argument is a node's parameters.
template <class Node, class Call, class... Arguments>
CUresult forward_node(const Node* node, Call call, Arguments... arguments) {
  return driver_call(Needs::Init, [&] {
    const auto translated = translate(deref(node));
    relay(call, arguments..., &translated);
  });
}

/// The other kinds have one layout in both APIs, and the runtime writes its results into theirs.
template <class Call, class... Arguments>
CUresult forward_any_node(CUgraphNodeParams* node, Call call, Arguments... arguments) {
  static_assert(sizeof(CUgraphNodeParams) == sizeof(cudaGraphNodeParams));
  return driver_call(Needs::Init, [&] {
    const CUgraphNodeType type = deref(node).type;
    if (type != CU_GRAPH_NODE_TYPE_KERNEL && type != CU_GRAPH_NODE_TYPE_MEMCPY)
      return relay(call, arguments..., node);
    cudaGraphNodeParams translated{static_cast<cudaGraphNodeType>(type)};
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      translated.kernel = translate_kernel<cudaKernelNodeParamsV2>(node->kernel);
    } else {
      translated.memcpy = {.copyParams = translate(node->memcpy.copyParams)};
    }
    relay(call, arguments..., &translated);
  });
}

}  // namespace

CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                        const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  return forward_any_node(parameters, cudaGraphAddNode, node, graph, after, edges, count);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* parameters) {
  return forward_any_node(parameters, cudaGraphNodeSetParams, node);
}

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* parameters) {
  return forward_any_node(parameters, cudaGraphExecNodeSetParams, executable, node);
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return forward_node(parameters, cudaGraphAddKernelNode, node, graph, after, count);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return forward_node(parameters, cudaGraphKernelNodeSetParams, node);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return forward_node(parameters, cudaGraphExecKernelNodeSetParams, executable, node);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  return driver_call(Needs::Init, [&] {
    cudaKernelNodeParams kernel{};
    check(cudaGraphKernelNodeGetParams(node, &kernel));
    const dim3 grid = kernel.gridDim, block = kernel.blockDim;
    deref(parameters) = {static_cast<CUfunction>(kernel.func),
                         grid.x,
                         grid.y,
                         grid.z,
                         block.x,
                         block.y,
                         block.z,
                         kernel.sharedMemBytes,
                         kernel.kernelParams,
                         nullptr,
                         static_cast<CUkernel>(kernel.func),
                         current_context()};
  });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* parameters, CUcontext /*context*/) {
  return forward_node(parameters, cudaGraphAddMemcpyNode, node, graph, after, count);
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* parameters) {
  return forward_node(parameters, cudaGraphMemcpyNodeSetParams, node);
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_MEMCPY3D* parameters, CUcontext /*context*/) {
  return forward_node(parameters, cudaGraphExecMemcpyNodeSetParams, executable, node);
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* parameters) {
  return driver_call(Needs::Init, [&] {
    cudaMemcpy3DParms copy{};
    check(cudaGraphMemcpyNodeGetParams(node, &copy));
    deref(parameters) = to_driver(copy);
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext /*context*/) {
  return forward(Needs::Init, cudaGraphAddMemsetNode, node, graph, after, count, parameters);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext /*context*/) {
  return forward(Needs::Init, cudaGraphExecMemsetNodeSetParams, executable, node, parameters);
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle* handle, CUgraph graph,
                                        CUcontext /*context*/, unsigned first_value, unsigned flags) {
  return forward(Needs::Init, cudaGraphConditionalHandleCreate, handle, graph, first_value, flags);
}
