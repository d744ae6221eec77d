// Recording the work of streams into a graph.
#pragma once

#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "frontend/runtime/graph.hpp"

namespace warpsim::runtime {

class Stream;
struct Event;

struct Capture {
  Graph* graph = nullptr;
  bool owns_graph = false;
  unsigned long long id = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  std::vector<Stream*> streams;  // the one that began it first
  bool is_invalidated = false;

  /// A call that a capture forbids spoils the capture too.
  [[noreturn]] void invalidate(cudaError_t error);
};

/// A stream's part in a capture.
struct CaptureState {
  std::shared_ptr<Capture> capture;                // null if it is not capturing
  std::vector<Node*> tail;                         // what the next node will depend on
  std::map<const Node*, cudaGraphEdgeData> edges;  // from those
  /// The same, in the form in which the program asks for it.
  std::vector<cudaGraphNode_t> tail_handles;
  std::vector<cudaGraphEdgeData> tail_edges;

  void add(Work work);
  /// `from` has an edge for each node, or is null for plain ones.
  void depend_on(const std::vector<Node*>& nodes, const cudaGraphEdgeData* from);
};

/// `graph` is null to capture into a new one.
void begin_capture(Stream& stream, cudaStreamCaptureMode mode, Graph* graph);
Graph& end_capture(Stream& stream);

void capture_record(Stream& stream, Event& event, trace::Stage stage);
/// Draws `stream` into the capture in which `event` was recorded.
void capture_wait(Stream& stream, const Event& event);

cudaStreamCaptureMode& thread_capture_mode();
/// For calls such as cudaMalloc, which a replay of the graph would not repeat.
void forbid_during_capture();
/// For work in the legacy stream, which would have to wait for a blocking stream that is capturing.
void forbid_implicit_dependency();

}  // namespace warpsim::runtime
