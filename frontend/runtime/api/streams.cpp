// Streams, and capturing their work into graphs.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim::runtime;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&] {
    require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking);
    create<Stream>(stream, flags, priority);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return api([&] {
    Stream& stream = Stream::from(handle);
    // A capture still refers to it, so it is kept.
    if (!stream.is_capturing())
      context().held.submit({.stream = &stream}, false, [&stream] { delete &stream; });
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api([&] { deref(priority) = Stream::named(stream).priority(); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api([&] { deref(flags) = Stream::named(stream).flags(); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api([&] { deref(id) = Stream::named(stream).id(); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api([&] {
    Stream::named(stream);
    deref(device) = 0;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return api([&] { Stream::named(stream).set_attribute(id, deref(value)); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id, cudaStreamAttrValue* value) {
  return api([&] { deref(value) = Stream::named(stream).attribute(id); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return api([&] { Stream::named(to).copy_attributes(Stream::named(from)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] { Stream::named(stream).synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_query([&] { return Stream::named(stream).query(); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api([&] {
    require(callback != nullptr && flags == 0);
    Stream::named(handle).call_back([=] { callback(handle, cudaSuccess, data); });
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&] { begin_capture(Stream::named(stream), mode, nullptr); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t handle,
                                          const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* edges,
                                          size_t count, cudaStreamCaptureMode mode) {
  return api([&] {
    Graph& graph = Graph::from(handle);
    const std::vector<Node*> nodes = graph.own_nodes(dependencies, count);
    begin_capture(Stream::named(stream), mode, &graph);
    Stream::named(stream).capturing.depend_on(nodes, edges);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api([&] {
    set_if_wanted(graph, nullptr);
    set_if_wanted(graph, end_capture(Stream::named(stream)).handle());
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return api([&] {
    CaptureState& state = Stream::named(handle).capturing;
    deref(status) = cudaStreamCaptureStatusNone;
    if (!state.capture) return;
    *status =
        state.capture->is_invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    state.tail_handles.clear();
    state.tail_edges.clear();
    for (Node* node : state.tail) {
      state.tail_handles.push_back(node->handle());
      state.tail_edges.push_back(state.edges[node]);
    }
    set_if_wanted(id, state.capture->id);
    set_if_wanted(graph, state.capture->graph->handle());
    set_if_wanted(dependencies, state.tail_handles.data());
    set_if_wanted(edges, state.tail_edges.data());
    set_if_wanted(count, state.tail.size());
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return api([&] {
    CaptureState& state = Stream::named(stream).capturing;
    require(state.capture != nullptr, cudaErrorIllegalState);
    const std::vector<Node*> nodes = state.capture->graph->own_nodes(dependencies, count);
    if (flags == cudaStreamSetCaptureDependencies) state.tail.clear();
    state.depend_on(nodes, edges);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return api([&] { std::swap(deref(mode), thread_capture_mode()); });
}
