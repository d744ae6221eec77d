#include "frontend/runtime/capture.hpp"

#include <algorithm>
#include <unordered_set>

#include "frontend/runtime/event.hpp"
#include "frontend/runtime/stream.hpp"

namespace warpsim::runtime {
namespace {

std::vector<std::shared_ptr<Capture>>& active_captures() {
  static auto& captures = *new std::vector<std::shared_ptr<Capture>>;  // outlives the program's destructors
  return captures;
}

/// Whether the first stream has waited for all that the others were given.
bool is_joined(const Capture& capture) {
  std::vector<Node*> pending = capture.streams.front()->capturing.tail;
  std::unordered_set<const Node*> awaited;
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (awaited.insert(node).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(capture.streams, [&](const Stream* stream) {
    return std::ranges::all_of(stream->capturing.tail,
                               [&](const Node* node) { return awaited.contains(node); });
  });
}

}  // namespace

void Capture::invalidate(cudaError_t error) {
  is_invalidated = true;
  throw CudaError{error};
}

void CaptureState::add(Work work) {
  require(!capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
  Node& node = capture->graph->add(std::move(work), tail);
  const auto* kernel = std::get_if<KernelWork>(&node.work);
  for (const Node* earlier : tail) {
    if (kernel == nullptr || !std::holds_alternative<KernelWork>(earlier->work)) continue;
    const bool is_plain = stage_of(edges[earlier]) == trace::Stage::Ended;
    node.edges[earlier] =
        is_plain && kernel->may_overlap_previous ? edge_for(trace::Stage::Triggered) : edges[earlier];
  }
  tail = {&node};
  edges.clear();
}

void CaptureState::depend_on(const std::vector<Node*>& nodes, const cudaGraphEdgeData* from) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (std::ranges::count(tail, nodes[index]) != 0) continue;
    tail.push_back(nodes[index]);
    edges[nodes[index]] = from != nullptr ? from[index] : cudaGraphEdgeData{};
  }
}

void begin_capture(Stream& stream, cudaStreamCaptureMode mode, Graph* graph) {
  require(!stream.is_legacy(), cudaErrorStreamCaptureUnsupported);
  require(!stream.is_capturing(), cudaErrorIllegalState);
  static unsigned long long capture_count = 0;
  const auto capture = std::make_shared<Capture>(Capture{.graph = graph != nullptr ? graph : new Graph,
                                                         .owns_graph = graph == nullptr,
                                                         .id = ++capture_count,
                                                         .mode = mode,
                                                         .thread = std::this_thread::get_id(),
                                                         .streams = {&stream}});
  active_captures().push_back(capture);
  stream.capturing = {capture};
}

Graph& end_capture(Stream& stream) {
  require(stream.is_capturing(), cudaErrorIllegalState);
  const std::shared_ptr<Capture> capture = stream.capturing.capture;
  if (capture->streams.front() != &stream) capture->invalidate(cudaErrorStreamCaptureUnmatched);
  require(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);

  const bool joined = is_joined(*capture);
  for (Stream* member : capture->streams) member->capturing = {};
  std::erase(active_captures(), capture);
  if (joined && !capture->is_invalidated) return *capture->graph;
  if (capture->owns_graph) delete capture->graph;
  throw CudaError{capture->is_invalidated ? cudaErrorStreamCaptureInvalidated
                                          : cudaErrorStreamCaptureUnjoined};
}

void capture_record(Stream& stream, Event& event, trace::Stage stage) {
  require(!stream.capturing.capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
  event.capture = stream.capturing.capture;
  event.captured_nodes = stream.capturing.tail;
  event.captured_stage = stage;
}

void capture_wait(Stream& stream, const Event& event) {
  const std::shared_ptr<Capture> capture = event.capture.lock();
  if (!capture) {
    if (event.is_recorded) stream.capturing.capture->invalidate(cudaErrorStreamCaptureIsolation);
    return;
  }
  if (stream.is_legacy()) capture->invalidate(cudaErrorStreamCaptureImplicit);
  if (!stream.is_capturing()) {
    stream.capturing.capture = capture;
    capture->streams.push_back(&stream);
  }
  if (stream.capturing.capture != capture) capture->invalidate(cudaErrorStreamCaptureMerge);
  const std::vector edges(event.captured_nodes.size(), edge_for(event.captured_stage));
  stream.capturing.depend_on(event.captured_nodes, edges.data());
}

cudaStreamCaptureMode& thread_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

void forbid_during_capture() {
  if (thread_capture_mode() == cudaStreamCaptureModeRelaxed) return;
  for (const auto& capture : active_captures()) {
    const bool is_forbidden = capture->thread == std::this_thread::get_id()
                                  ? capture->mode != cudaStreamCaptureModeRelaxed
                                  : capture->mode == cudaStreamCaptureModeGlobal &&
                                        thread_capture_mode() == cudaStreamCaptureModeGlobal;
    if (is_forbidden) capture->invalidate(cudaErrorStreamCaptureUnsupported);
  }
}

void forbid_implicit_dependency() {
  for (const auto& capture : active_captures()) {
    if (std::ranges::any_of(capture->streams, &Stream::is_blocking))
      capture->invalidate(cudaErrorStreamCaptureImplicit);
  }
}

}  // namespace warpsim::runtime
