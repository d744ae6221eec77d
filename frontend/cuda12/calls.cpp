// The runtime's calls that had other names or parameters in CUDA 12.
#include <cstddef>
#include <cstring>
#include <memory>

#include "frontend/cuda12/version.hpp"
#include "frontend/runtime/unsupported.hpp"

using warpsim::runtime::location_of;

namespace {

constexpr int kLastVersion = 12090;

// CUDA 13 added reserved bytes to the end of these structures.
constexpr size_t kResourceBytes = offsetof(cudaResourceDesc, res) + sizeof(cudaResourceDesc::res.pitch2D);
constexpr size_t kViewBytes = offsetof(cudaResourceViewDesc, reserved);

template <class Structure>
std::unique_ptr<Structure> lengthened(const void* given, size_t bytes) {
  if (given == nullptr) return nullptr;
  auto whole = std::make_unique<Structure>();
  std::memcpy(whole.get(), given, bytes);
  return whole;
}

template <class Structure, class Call, class Argument>
cudaError_t shortened(void* result, size_t bytes, Call call, Argument argument) {
  Structure whole{};
  const cudaError_t error = call(result != nullptr ? &whole : nullptr, argument);
  if (result != nullptr && error == cudaSuccess) std::memcpy(result, &whole, bytes);
  return error;
}

cudaStream_t as_given(cudaStream_t stream) { return stream; }
// NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's constant
cudaStream_t per_thread(cudaStream_t stream) { return stream != nullptr ? stream : cudaStreamPerThread; }

}  // namespace

/// By this, frontend/static_runtime knows the library.
extern "C" [[gnu::visibility("default")]] void warpsim_is_cuda12() {}

WARPSIM_CUDA12(cudaRuntimeGetVersion)(int* version) {
  const cudaError_t result = cudaRuntimeGetVersion(version);
  if (result == cudaSuccess) *version = kLastVersion;
  return result;
}

WARPSIM_CUDA12(cudaThreadSynchronize)() { return cudaDeviceSynchronize(); }

WARPSIM_CUDA12(cudaThreadExit)() { return cudaDeviceReset(); }

WARPSIM_CUDA12(cudaThreadSetLimit)(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }

WARPSIM_CUDA12(cudaThreadGetLimit)(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

WARPSIM_CUDA12(cudaThreadSetCacheConfig)(cudaFuncCache preference) {
  return cudaDeviceSetCacheConfig(preference);
}

WARPSIM_CUDA12(cudaThreadGetCacheConfig)(cudaFuncCache* preference) {
  return cudaDeviceGetCacheConfig(preference);
}

WARPSIM_CUDA12(cudaEventElapsedTime_v2)(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return cudaEventElapsedTime(milliseconds, start, end);
}

WARPSIM_CUDA12(cudaPointerGetAttributes)(void* attributes, const void* pointer) {
  return shortened<cudaPointerAttributes>(attributes, offsetof(cudaPointerAttributes, reserved),
                                          cudaPointerGetAttributes, pointer);
}

WARPSIM_CUDA12(cudaGetTextureObjectResourceDesc)(void* resource, cudaTextureObject_t texture) {
  return shortened<cudaResourceDesc>(resource, kResourceBytes, cudaGetTextureObjectResourceDesc, texture);
}

WARPSIM_CUDA12(cudaGetSurfaceObjectResourceDesc)(void* resource, cudaSurfaceObject_t surface) {
  return shortened<cudaResourceDesc>(resource, kResourceBytes, cudaGetSurfaceObjectResourceDesc, surface);
}

WARPSIM_CUDA12(cudaGetTextureObjectResourceViewDesc)(void* view, cudaTextureObject_t texture) {
  return shortened<cudaResourceViewDesc>(view, kViewBytes, cudaGetTextureObjectResourceViewDesc, texture);
}

WARPSIM_CUDA12(cudaCreateTextureObject)(cudaTextureObject_t* texture, const void* resource,
                                        const cudaTextureDesc* sampling, const void* view) {
  return cudaCreateTextureObject(texture, lengthened<cudaResourceDesc>(resource, kResourceBytes).get(),
                                 sampling, lengthened<cudaResourceViewDesc>(view, kViewBytes).get());
}

WARPSIM_CUDA12(cudaCreateSurfaceObject)(cudaSurfaceObject_t* surface, const void* resource) {
  return cudaCreateSurfaceObject(surface, lengthened<cudaResourceDesc>(resource, kResourceBytes).get());
}

WARPSIM_CUDA12(cudaMemAdvise)(const void* start, size_t size, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(start, size, advice, location_of<cudaMemLocation>(device));
}

WARPSIM_CUDA12(cudaMemAdvise_v2)(const void* start, size_t size, cudaMemoryAdvise advice,
                                 cudaMemLocation location) {
  return cudaMemAdvise(start, size, advice, location);
}

WARPSIM_CUDA12(cudaGraphGetEdges)(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                  size_t* count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}

WARPSIM_CUDA12(cudaGraphGetEdges_v2)(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                     cudaGraphEdgeData* edges, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, edges, count);
}

WARPSIM_CUDA12(cudaGraphNodeGetDependencies)(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
}

WARPSIM_CUDA12(cudaGraphNodeGetDependencies_v2)(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                cudaGraphEdgeData* edges, size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, edges, count);
}

WARPSIM_CUDA12(cudaGraphNodeGetDependentNodes)(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}

WARPSIM_CUDA12(cudaGraphNodeGetDependentNodes_v2)(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                  cudaGraphEdgeData* edges, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, edges, count);
}

WARPSIM_CUDA12(cudaGraphAddDependencies)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                         const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}

WARPSIM_CUDA12(cudaGraphAddDependencies_v2)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                            size_t count) {
  return cudaGraphAddDependencies(graph, from, to, edges, count);
}

WARPSIM_CUDA12(cudaGraphRemoveDependencies)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                            const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}

WARPSIM_CUDA12(cudaGraphRemoveDependencies_v2)(cudaGraph_t graph, const cudaGraphNode_t* from,
                                               const cudaGraphNode_t* to, const cudaGraphEdgeData* edges,
                                               size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, edges, count);
}

WARPSIM_CUDA12(cudaGraphAddNode)(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, after, nullptr, count, parameters);
}

WARPSIM_CUDA12(cudaGraphAddNode_v2)(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    const cudaGraphEdgeData* edges, size_t count,
                                    cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, after, edges, count, parameters);
}

WARPSIM_CUDA12(cudaLaunchCooperativeKernelMultiDevice)() {
  warpsim_refuse_call("cudaLaunchCooperativeKernelMultiDevice");
}

/// Defines a call and its per-thread twin. `call` passes its stream through `stream`.
// NOLINTBEGIN(bugprone-macro-parentheses): `parameters` is a parameter list
#define WARPSIM_CUDA12_IN_STREAM(name, parameters, call) \
  WARPSIM_CUDA12(name) parameters {                      \
    const auto stream = as_given;                        \
    return call;                                         \
  }                                                      \
  WARPSIM_CUDA12(name##_ptsz) parameters {               \
    const auto stream = per_thread;                      \
    return call;                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

WARPSIM_CUDA12_IN_STREAM(cudaMemPrefetchAsync,
                         (const void* start, size_t size, int device, cudaStream_t given),
                         cudaMemPrefetchAsync(start, size, location_of<cudaMemLocation>(device), 0,
                                              stream(given)))
WARPSIM_CUDA12_IN_STREAM(cudaMemPrefetchAsync_v2,
                         (const void* start, size_t size, cudaMemLocation location, unsigned flags,
                          cudaStream_t given),
                         cudaMemPrefetchAsync(start, size, location, flags, stream(given)))
WARPSIM_CUDA12_IN_STREAM(cudaMemcpyBatchAsync,
                         (void** to, void** from, size_t* sizes, size_t count, cudaMemcpyAttributes* hints,
                          size_t* firsts, size_t hint_count, size_t* /*failed*/, cudaStream_t given),
                         cudaMemcpyBatchAsync(to, from, sizes, count, hints, firsts, hint_count,
                                              stream(given)))
WARPSIM_CUDA12_IN_STREAM(cudaStreamGetCaptureInfo,
                         (cudaStream_t given, cudaStreamCaptureStatus* status, unsigned long long* id),
                         cudaStreamGetCaptureInfo(stream(given), status, id))
WARPSIM_CUDA12_IN_STREAM(cudaStreamGetCaptureInfo_v2,
                         (cudaStream_t given, cudaStreamCaptureStatus* status, unsigned long long* id,
                          cudaGraph_t* graph, const cudaGraphNode_t** nodes, size_t* count),
                         cudaStreamGetCaptureInfo(stream(given), status, id, graph, nodes, nullptr, count))
WARPSIM_CUDA12_IN_STREAM(cudaStreamGetCaptureInfo_v3,
                         (cudaStream_t given, cudaStreamCaptureStatus* status, unsigned long long* id,
                          cudaGraph_t* graph, const cudaGraphNode_t** nodes, const cudaGraphEdgeData** edges,
                          size_t* count),
                         cudaStreamGetCaptureInfo(stream(given), status, id, graph, nodes, edges, count))
WARPSIM_CUDA12_IN_STREAM(cudaStreamUpdateCaptureDependencies,
                         (cudaStream_t given, cudaGraphNode_t* nodes, size_t count, unsigned flags),
                         cudaStreamUpdateCaptureDependencies(stream(given), nodes, nullptr, count, flags))
WARPSIM_CUDA12_IN_STREAM(cudaStreamUpdateCaptureDependencies_v2,
                         (cudaStream_t given, cudaGraphNode_t* nodes, const cudaGraphEdgeData* edges,
                          size_t count, unsigned flags),
                         cudaStreamUpdateCaptureDependencies(stream(given), nodes, edges, count, flags))
