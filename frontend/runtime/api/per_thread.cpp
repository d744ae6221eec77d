// What a program built with --default-stream per-thread calls: the same, but the null stream is the thread's
// own.
#include <utility>

#include "frontend/runtime/stream.hpp"

namespace {

template <class Call, class... Arguments>
cudaError_t per_thread(Call call, Arguments... arguments) {
  bool& is_per_thread = warpsim::runtime::null_stream_is_per_thread();
  const bool before = std::exchange(is_per_thread, true);
  const cudaError_t result = call(arguments...);
  is_per_thread = before;
  return result;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

cudaError_t cudaEventRecord_ptsz(cudaEvent_t event, cudaStream_t stream) {
  return per_thread(cudaEventRecord, event, stream);
}

cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return per_thread(cudaEventRecordWithFlags, handle, stream, flags);
}

cudaError_t cudaFreeAsync_ptsz(void* pointer, cudaStream_t stream) {
  return per_thread(cudaFreeAsync, pointer, stream);
}

cudaError_t cudaGetDriverEntryPoint_ptsz(const char* symbol, void** function, unsigned long long flags,
                                         cudaDriverEntryPointQueryResult* status) {
  return per_thread(cudaGetDriverEntryPoint, symbol, function, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion_ptsz(const char* symbol, void** function, unsigned version,
                                                  unsigned long long flags,
                                                  cudaDriverEntryPointQueryResult* status) {
  return per_thread(cudaGetDriverEntryPointByVersion, symbol, function, version, flags, status);
}

cudaError_t cudaGraphInstantiateWithParams_ptsz(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                cudaGraphInstantiateParams* parameters) {
  return per_thread(cudaGraphInstantiateWithParams, executable, graph, parameters);
}

cudaError_t cudaGraphLaunch_ptsz(cudaGraphExec_t executable, cudaStream_t stream) {
  return per_thread(cudaGraphLaunch, executable, stream);
}

cudaError_t cudaGraphUpload_ptsz(cudaGraphExec_t executable, cudaStream_t stream) {
  return per_thread(cudaGraphUpload, executable, stream);
}

cudaError_t cudaLaunchCooperativeKernel_ptsz(const void* function, dim3 grid, dim3 block, void** arguments,
                                             size_t shared_bytes, cudaStream_t stream) {
  return per_thread(cudaLaunchCooperativeKernel, function, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return per_thread(cudaLaunchHostFunc, stream, function, data);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is CUDA's
cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return per_thread(cudaLaunchKernel, kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernel_ptsz(const void* function, dim3 grid, dim3 block, void** arguments,
                                  size_t shared_bytes, cudaStream_t stream) {
  return per_thread(cudaLaunchKernel, function, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t* config, const void* function,
                                     void** arguments) {
  return per_thread(cudaLaunchKernelExC, config, function, arguments);
}

cudaError_t cudaMallocAsync_ptsz(void** pointer, size_t size, cudaStream_t stream) {
  return per_thread(cudaMallocAsync, pointer, size, stream);
}

cudaError_t cudaMallocFromPoolAsync_ptsz(void** pointer, size_t size, cudaMemPool_t handle,
                                         cudaStream_t stream) {
  return per_thread(cudaMallocFromPoolAsync, pointer, size, handle, stream);
}

cudaError_t cudaMemPrefetchAsync_ptsz(const void* pointer, size_t size, cudaMemLocation location,
                                      unsigned flags, cudaStream_t stream) {
  return per_thread(cudaMemPrefetchAsync, pointer, size, location, flags, stream);
}

cudaError_t cudaMemcpy_ptds(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return per_thread(cudaMemcpy, to, from, bytes, kind);
}

cudaError_t cudaMemcpy2D_ptds(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind) {
  return per_thread(cudaMemcpy2D, to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DAsync_ptsz(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                                   size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return per_thread(cudaMemcpy2DAsync, to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D_ptds(const cudaMemcpy3DParms* parameters) {
  return per_thread(cudaMemcpy3D, parameters);
}

cudaError_t cudaMemcpy3DAsync_ptsz(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return per_thread(cudaMemcpy3DAsync, parameters, stream);
}

cudaError_t cudaMemcpyAsync_ptsz(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                 cudaStream_t stream) {
  return per_thread(cudaMemcpyAsync, to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyBatchAsync_ptsz(void* const* to, const void* const* from, const size_t* bytes,
                                      size_t count, cudaMemcpyAttributes* hints, size_t* hint_starts,
                                      size_t hint_count, cudaStream_t stream) {
  return per_thread(cudaMemcpyBatchAsync, to, from, bytes, count, hints, hint_starts, hint_count, stream);
}

cudaError_t cudaMemcpyFromSymbol_ptds(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind) {
  return per_thread(cudaMemcpyFromSymbol, to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void* to, const void* symbol, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind, cudaStream_t stream) {
  return per_thread(cudaMemcpyFromSymbolAsync, to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyToSymbol_ptds(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind) {
  return per_thread(cudaMemcpyToSymbol, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void* symbol, const void* from, size_t bytes, size_t offset,
                                         cudaMemcpyKind kind, cudaStream_t stream) {
  return per_thread(cudaMemcpyToSymbolAsync, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemset_ptds(void* start, int value, size_t bytes) {
  return per_thread(cudaMemset, start, value, bytes);
}

cudaError_t cudaMemset2D_ptds(void* start, size_t pitch, int value, size_t width, size_t height) {
  return per_thread(cudaMemset2D, start, pitch, value, width, height);
}

cudaError_t cudaMemset2DAsync_ptsz(void* start, size_t pitch, int value, size_t width, size_t height,
                                   cudaStream_t stream) {
  return per_thread(cudaMemset2DAsync, start, pitch, value, width, height, stream);
}

cudaError_t cudaMemset3D_ptds(cudaPitchedPtr array, int value, cudaExtent extent) {
  return per_thread(cudaMemset3D, array, value, extent);
}

cudaError_t cudaMemset3DAsync_ptsz(cudaPitchedPtr array, int value, cudaExtent extent, cudaStream_t stream) {
  return per_thread(cudaMemset3DAsync, array, value, extent, stream);
}

cudaError_t cudaMemsetAsync_ptsz(void* start, int value, size_t bytes, cudaStream_t stream) {
  return per_thread(cudaMemsetAsync, start, value, bytes, stream);
}

cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                       unsigned flags) {
  return per_thread(cudaStreamAddCallback, handle, callback, data, flags);
}

cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t stream, void* pointer, size_t size, unsigned flags) {
  return per_thread(cudaStreamAttachMemAsync, stream, pointer, size, flags);
}

cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return per_thread(cudaStreamBeginCapture, stream, mode);
}

cudaError_t cudaStreamBeginCaptureToGraph_ptsz(cudaStream_t stream, cudaGraph_t handle,
                                               const cudaGraphNode_t* dependencies,
                                               const cudaGraphEdgeData* edges, size_t count,
                                               cudaStreamCaptureMode mode) {
  return per_thread(cudaStreamBeginCaptureToGraph, stream, handle, dependencies, edges, count, mode);
}

cudaError_t cudaStreamEndCapture_ptsz(cudaStream_t stream, cudaGraph_t* graph) {
  return per_thread(cudaStreamEndCapture, stream, graph);
}

cudaError_t cudaStreamGetAttribute_ptsz(cudaStream_t stream, cudaStreamAttrID id,
                                        cudaStreamAttrValue* value) {
  return per_thread(cudaStreamGetAttribute, stream, id, value);
}

cudaError_t cudaStreamGetCaptureInfo_ptsz(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                          unsigned long long* id, cudaGraph_t* graph,
                                          const cudaGraphNode_t** dependencies,
                                          const cudaGraphEdgeData** edges, size_t* count) {
  return per_thread(cudaStreamGetCaptureInfo, handle, status, id, graph, dependencies, edges, count);
}

cudaError_t cudaStreamGetDevice_ptsz(cudaStream_t stream, int* device) {
  return per_thread(cudaStreamGetDevice, stream, device);
}

cudaError_t cudaStreamGetFlags_ptsz(cudaStream_t stream, unsigned* flags) {
  return per_thread(cudaStreamGetFlags, stream, flags);
}

cudaError_t cudaStreamGetId_ptsz(cudaStream_t stream, unsigned long long* id) {
  return per_thread(cudaStreamGetId, stream, id);
}

cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t stream, int* priority) {
  return per_thread(cudaStreamGetPriority, stream, priority);
}

cudaError_t cudaStreamIsCapturing_ptsz(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return per_thread(cudaStreamIsCapturing, stream, status);
}

cudaError_t cudaStreamQuery_ptsz(cudaStream_t stream) { return per_thread(cudaStreamQuery, stream); }

cudaError_t cudaStreamSetAttribute_ptsz(cudaStream_t stream, cudaStreamAttrID id,
                                        const cudaStreamAttrValue* value) {
  return per_thread(cudaStreamSetAttribute, stream, id, value);
}

cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t stream) {
  return per_thread(cudaStreamSynchronize, stream);
}

cudaError_t cudaStreamUpdateCaptureDependencies_ptsz(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                     const cudaGraphEdgeData* edges, size_t count,
                                                     unsigned flags) {
  return per_thread(cudaStreamUpdateCaptureDependencies, stream, dependencies, edges, count, flags);
}

cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t stream, cudaEvent_t handle, unsigned flags) {
  return per_thread(cudaStreamWaitEvent, stream, handle, flags);
}
}
#pragma GCC visibility pop
