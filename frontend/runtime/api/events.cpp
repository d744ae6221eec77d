// Events.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/event.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim::runtime;

namespace {

Event& uncaptured(cudaEvent_t handle) {
  Event& event = Event::from(handle);
  if (const auto capture = event.capture.lock()) capture->invalidate(cudaErrorCapturedEvent);
  return event;
}

Uses records_of(const Event& event) { return {.object = &event, .only_reads = true}; }

/// The host waits until the event's latest record has been made.
Event& recorded(cudaEvent_t handle) {
  Event& event = uncaptured(handle);
  context().held.wait_for(records_of(event));
  return event;
}

/// The host waits for the event, if it has not yet.
double time_stamp(cudaEvent_t handle) {
  Event& event = recorded(handle);
  if (!event.command) throw CudaError{cudaErrorInvalidResourceHandle};
  if (event.seconds) return *event.seconds;
  context().host_waits_for(event.milestone);
  return event.seconds.emplace(context().timeline.ask({.ends_of = {*event.command}}).end_seconds.at(0));
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    require((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) == 0);
    create<Event>(event, flags);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] { context().held.destroy(Event::from(event)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream, unsigned flags) {
  return api([&] {
    Event& event = Event::from(handle);
    if (flags == cudaEventRecordExternal) return Stream::named(stream).submit(RecordWork{handle});
    Stream::named(stream).record(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t handle, unsigned flags) {
  return api([&] {
    Event& event = Event::from(handle);
    if (flags == cudaEventWaitExternal) return Stream::named(stream).submit(WaitWork{handle});
    Stream::named(stream).wait(event);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] { context().host_waits_for(recorded(event).milestone); });
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return api_query([&] {
    const Event& event = uncaptured(handle);
    return context().held.holds_back(records_of(event)) ? cudaErrorNotReady
                                                        : context().host_queries(event.milestone);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api([&] {
    const double later = time_stamp(end);
    deref(milliseconds) = static_cast<float>((later - time_stamp(start)) * 1e3);
  });
}
