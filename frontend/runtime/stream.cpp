#include "frontend/runtime/stream.hpp"

#include <utility>

#include "frontend/nvtx/ranges.hpp"
#include "frontend/runtime/conditionals.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/executor.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/l2_settings.hpp"
#include "frontend/runtime/profiler.hpp"
#include "frontend/runtime/python_stack.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

/// With where the program is as it submits work.
trace::Command command_now(std::uint32_t stream, int priority, bool may_launch) {
  return {.stream = stream,
          .priority = priority,
          .ranges = nvtx::open_ranges(),
          .python_line = may_launch ? python_line() : "",
          .is_unprofiled = may_launch && is_unprofiled()};
}

}  // namespace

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
    return capturing.add(std::move(work));
  }
  const trace::Stage stage =
      kernel != nullptr && kernel->may_overlap_previous ? trace::Stage::Triggered : trace::Stage::Ended;
  Uses used = uses();
  if (const auto* record = std::get_if<RecordWork>(&work)) {
    const Event* event = Event::find(record->event);
    used.object = event;
    if (event != nullptr && event->is_interprocess()) context().held.wait_for(used);
  }
  if (const auto* wait = std::get_if<WaitWork>(&work)) {
    used.object = Event::find(wait->event);
    used.only_reads = true;
  }
  // The program may reuse pageable memory as soon as the call returns.
  if (context().held.holds_back(used) && reads_pageable_memory(work)) context().held.wait_for(used);
  const bool is_polling = may_poll(work);
  const Placement placement{command_now(id_, priority_, kernel != nullptr)};
  context().held.submit(used, is_polling, [this, stage, placement, work = std::move(work)] {
    advance(execute(work, placement, next_start().relaxed(id_, stage)));
  });
}

void Stream::launch(GraphExec& graph) {
  forbid_capture();
  static std::uint32_t launch_count = 0;
  Placement placement{command_now(id_, priority_, true),
                      (graph.flags & cudaGraphInstantiateFlagUseNodePriority) != 0};
  placement.command.graph_launch = ++launch_count;
  // The program may change the graph while this launch is held back.
  const std::shared_ptr<Graph> nodes =
      context().held.holds_back(uses(&graph)) ? graph.graph->clone() : graph.graph;
  context().held.submit(uses(&graph), may_poll(ChildWork{nodes}), [this, &graph, nodes, placement] {
    Milestone start = next_start();
    start.merge(graph.latest_launch);
    graph.latest_launch = execute(*nodes, placement, assign_default_conditions(*nodes, placement, start));
    advance(graph.latest_launch);
  });
}

void Stream::record(Event& event, trace::Stage stage) {
  if (is_capturing()) return capture_record(*this, event, stage);
  if (stage == trace::Stage::Ended) return submit(RecordWork{event.handle()});
  context().held.submit(uses(&event), false,
                        [this, &event, stage] { event.record(position_.relaxed(id_, stage)); });
}

void Stream::call_back(std::function<void()> function) {
  forbid_capture();
  submit(EmptyWork{});
  context().held.submit(uses(), false, [this, function = std::move(function)] {
    context().clocked.settle();
    start_host_function(function, position_);
  });
}

// Which work wrote the memory is not known, so the stream follows all that came before it could go on.
void Stream::wait_until(std::function<bool()> holds) {
  if (is_capturing()) throw InputError("capturing a wait for a value in memory is not supported");
  context().held.submit(uses(), true, [this, holds = std::move(holds)] {
    while (context().clocked.settle(), !holds()) {
      if (!HeldWork::suspend(emulator::Stall::Stuck))
        throw ProgramError("deadlock: a stream waits for a value in memory that nothing will write");
    }
    Milestone start = next_start();
    start.merge(context().timeline.submitted());
    advance(start);
  });
}

void Stream::wait(Event& event) {
  if (is_capturing() || !event.capture.expired()) return capture_wait(*this, event);
  submit(WaitWork{event.handle()});
}

Milestone Stream::end_of_work() {
  forbid_capture();
  return is_legacy() ? next_start() : position_;
}

void Stream::synchronize() {
  context().held.wait_for(uses());
  context().host_waits_for(end_of_work());
}

cudaError_t Stream::query() {
  return context().held.holds_back(uses()) ? cudaErrorNotReady : context().host_queries(end_of_work());
}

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

void Stream::copy_attributes(const Stream& other) {
  priority_ = other.priority_;
  window_ = other.window_;
  attributes_ = other.attributes_;
}

}  // namespace warpsim::runtime
