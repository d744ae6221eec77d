// The mock driver's graphs, of kernels, fills and host nodes.
#include <cstdlib>
#include <cstring>

#include "tests/capture/mock/mock.hpp"

using namespace warpsim;
using namespace warpsim::test;

struct CUgraphNode_st {
  CUgraph graph = nullptr;
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_KERNEL;
  std::vector<std::size_t> after;  // by their places in the graph
  CUlaunchConfig config{};
  CUfunction function = nullptr;
  std::vector<CUdeviceptr> values;
  std::vector<void*> arguments;
  CUDA_MEMSET_NODE_PARAMS fill{};
  std::size_t place = 0;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

namespace {

CUgraph recorded = nullptr;

CUgraph new_graph(const CUgraph_st& contents = {}) {
  static std::deque<CUgraph_st> graphs;
  CUgraph_st& graph = graphs.emplace_back(contents);
  for (CUgraphNode_st& node : graph.nodes) node.graph = &graph;
  return &graph;
}

CUgraphNode add_node(CUgraph graph, CUgraphNodeType type, std::span<const CUgraphNode> after) {
  CUgraphNode_st node{.graph = graph, .type = type, .place = graph->nodes.size()};
  for (const CUgraphNode earlier : after) node.after.push_back(earlier->place);
  return &graph->nodes.emplace_back(node);
}

void set_values(CUgraphNode node, void** arguments, std::size_t count) {
  node->values.resize(count);
  for (CUdeviceptr& value : node->values) std::memcpy(&value, *arguments++, sizeof value);
}

void** arguments_of(CUgraphNode node) {
  node->arguments.clear();
  for (CUdeviceptr& value : node->values) node->arguments.push_back(&value);
  return node->arguments.data();
}

CUgraph graph_of(CUgraphExec executable) { return reinterpret_cast<CUgraph>(executable); }

}  // namespace

void test::record_kernel(const CUlaunchConfig& config, CUfunction function, void** arguments,
                         std::size_t count) {
  const CUgraphNode node = add_node(recorded, CU_GRAPH_NODE_TYPE_KERNEL, {});
  if (node->place != 0) node->after = {node->place - 1};
  node->config = config;
  node->function = function;
  set_values(node, arguments, count);
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode) {
  return announced("cuStreamBeginCapture_v2", 0, [&] {
    recorded = new_graph();
    return give(&mock().recording_stream, stream);
  });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  const bool is_recorded = stream != nullptr && stream == mock().recording_stream;
  return give(status, is_recorded ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamEndCapture(CUstream, CUgraph* graph) {
  return announced("cuStreamEndCapture", 0, [&] {
    mock().recording_stream = nullptr;
    return mock().spoilt_recording ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : give(graph, recorded);
  });
}

CUresult cuGraphCreate(CUgraph* graph, unsigned) { return give(graph, new_graph()); }
CUresult cuGraphClone(CUgraph* clone, CUgraph graph) { return give(clone, new_graph(*graph)); }

CUresult cuGraphDestroy(CUgraph graph) {
  graph->nodes.clear();
  return CUDA_SUCCESS;
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext) {
  return give(&(*node = add_node(graph, CU_GRAPH_NODE_TYPE_MEMSET, {after, count}))->fill, *fill);
}

CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
                            const CUDA_HOST_NODE_PARAMS*) {
  return give(node, add_node(graph, CU_GRAPH_NODE_TYPE_HOST, {after, count}));
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  return announced("cuGraphInstantiateWithFlags",
                   cuGraphInstantiateWithFlags_params{executable, graph, flags},
                   [&] { return give(executable, reinterpret_cast<CUgraphExec>(new_graph(*graph))); });
}

/// It takes the graph that the callback has left in its arguments, as NVIDIA's driver does, unless told not
/// to.
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  cuGraphLaunch_params call{executable, stream};
  return announced("cuGraphLaunch", call, [&] {
    const CUgraph graph = graph_of(std::getenv("MOCK_KEEPS_ARGUMENTS") != nullptr ? executable : call.hGraph);
    if (graph == nullptr) return CUDA_ERROR_INVALID_VALUE;
    for (CUgraphNode_st& node : graph->nodes) {
      if (node.type == CU_GRAPH_NODE_TYPE_KERNEL)
        run(node.config, node.function, arguments_of(&node), nullptr);
      if (node.type == CU_GRAPH_NODE_TYPE_MEMSET)
        cuMemsetD2D8Async(node.fill.dst, 0, node.fill.value, node.fill.width, 1, stream);
    }
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  for (std::size_t i = 0; nodes != nullptr && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return give(count, graph->nodes.size());
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* after, CUgraphEdgeData*,
                                    std::size_t* count) {
  for (std::size_t i = 0; after != nullptr && i < *count; ++i) after[i] = &node->graph->nodes[node->after[i]];
  return give(count, node->after.size());
}

CUresult cuGraphNodeFindInClone(CUgraphNode* node, CUgraphNode original, CUgraph clone) {
  return give(node, &clone->nodes[original->place]);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) { return give(type, node->type); }
CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* fill) {
  return give(fill, node->fill);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  return give(launch,
              CUDA_KERNEL_NODE_PARAMS{node->function, node->config.gridDimX, 1, 1, node->config.blockDimX, 1,
                                      1, node->config.sharedMemBytes, arguments_of(node)});
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* launch) {
  set_values(node, launch->kernelParams, node->values.size());
  return give(&node->function, launch->func);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  return announced(
      "cuGraphExecKernelNodeSetParams_v2", cuGraphExecKernelNodeSetParams_v2_params{executable, node, launch},
      [&] { return cuGraphKernelNodeSetParams(&graph_of(executable)->nodes[node->place], launch); });
}

CUresult cuMemsetD2D8Async(CUdeviceptr address, std::size_t, unsigned char value, std::size_t width,
                           std::size_t, CUstream) {
  const std::scoped_lock lock(mock().mutex);
  std::memset(mock().gpu.host_view(address, width), value, width);
  return CUDA_SUCCESS;
}

// The capture library looks these up, but the mock's graphs have no use for them.
CUresult cuMemsetD2D16Async(CUdeviceptr, std::size_t, unsigned short, std::size_t, std::size_t, CUstream) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuMemsetD2D32Async(CUdeviceptr, std::size_t, unsigned, std::size_t, std::size_t, CUstream) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D*, CUstream) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode, CUDA_MEMCPY3D*) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode, CUgraph*) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue*) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
