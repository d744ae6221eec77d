#include "frontend/runtime/stream.hpp"

#include <utility>

#include "frontend/runtime/context.hpp"
#include "frontend/runtime/executor.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/l2_settings.hpp"

namespace warpsim::runtime {

bool& null_stream_is_per_thread() {
  thread_local bool is_per_thread = false;
  return is_per_thread;
}

Stream::Stream(unsigned flags, int priority)
    : id_(context().timeline.add_stream()), flags_(flags), priority_(clamp_priority(priority)) {}

Stream& Stream::legacy() {
  static Stream& stream = *new Stream;
  return stream;
}

Stream& Stream::named(cudaStream_t handle) {
  // NOLINTBEGIN(performance-no-int-to-ptr): CUDA's constants
  if (handle == nullptr) handle = null_stream_is_per_thread() ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return legacy();
  if (handle != cudaStreamPerThread) return from(handle);
  // NOLINTEND(performance-no-int-to-ptr)
  thread_local Stream& own = *new Stream(cudaStreamDefault, kLeastPriority);
  return own;
}

Milestone Stream::next_start() {
  context().migrate_to_host();
  if (is_legacy()) {
    forbid_implicit_dependency();
    position_.merge(std::exchange(blocking_work_, {}));
  } else if (is_blocking()) {
    position_.merge(legacy().position_);
  }
  return position_;
}

void Stream::advance(Milestone end) {
  position_ = std::move(end);
  if (is_blocking() && !is_legacy()) legacy().blocking_work_.merge(position_);
}

void Stream::submit(Work work) {
  auto* kernel = std::get_if<KernelWork>(&work);
  if (kernel != nullptr && kernel->launch.window.range.bytes == 0) kernel->launch.window = window_;
  if (is_capturing()) {
    if (kernel != nullptr) kernel->priority = kernel->priority.value_or(priority_);
    capturing.add(std::move(work));
  } else {
    const trace::Stage stage =
        kernel != nullptr && kernel->may_overlap_previous ? trace::Stage::Triggered : trace::Stage::Ended;
    advance(execute(work, {{.stream = id_, .priority = priority_}}, next_start().relaxed(id_, stage)));
  }
}

void Stream::launch(GraphExec& graph) {
  forbid_capture();
  static std::uint32_t launch_count = 0;
  Milestone start = next_start();
  start.merge(graph.latest_launch);
  graph.latest_launch = execute(*graph.graph,
                                {{.stream = id_, .priority = priority_, .graph_launch = ++launch_count},
                                 (graph.flags & cudaGraphInstantiateFlagUseNodePriority) != 0},
                                start);
  advance(graph.latest_launch);
}

void Stream::record(Event& event, trace::Stage stage) {
  if (is_capturing()) return capture_record(*this, event, stage);
  if (stage != trace::Stage::Ended) return event.record(position_.relaxed(id_, stage));
  submit(RecordWork{event.handle()});
}

void Stream::call_back(std::function<void()> function) {
  forbid_capture();
  submit(EmptyWork{});
  context().clocked.settle();
  start_host_function(std::move(function), position_);
}

void Stream::wait(Event& event) {
  if (is_capturing() || !event.capture.expired()) return capture_wait(*this, event);
  submit(WaitWork{event.handle()});
}

Milestone Stream::end_of_work() {
  forbid_capture();
  return is_legacy() ? next_start() : position_;
}

void Stream::synchronize() { context().host_waits_for(end_of_work()); }

void Stream::forbid_capture() const {
  if (is_capturing()) capturing.capture->invalidate(cudaErrorStreamCaptureUnsupported);
}

cudaStreamAttrValue Stream::attribute(cudaStreamAttrID id) {
  return id == cudaStreamAttributePriority ? cudaStreamAttrValue{.priority = priority_} : attributes_[id];
}

void Stream::set_attribute(cudaStreamAttrID id, const cudaStreamAttrValue& value) {
  if (id == cudaStreamAttributePriority) priority_ = clamp_priority(value.priority);
  if (id == cudaStreamAttributeAccessPolicyWindow) window_ = checked_window(value.accessPolicyWindow);
  attributes_[id] = value;
}

}  // namespace warpsim::runtime
