#include "frontend/injection/timeline_hooks.hpp"

#include <cupti.h>

#include <array>

#include "frontend/injection/transfers.hpp"

namespace warpsim::injection {
namespace {

/// Calls `action` with the timeline's stream for `handle`, unless that is recording a graph.
template <class Action>
void in_stream(const Event& event, CUstream handle, Action action) {
  if (!event.session.is_watching(event.stream(handle))) return;
  event.session.order([&](Streams& streams) { action(streams, streams.named(event.stream(handle))); });
}

void synchronize(Streams& streams, Streams::Stream& stream) {
  streams.host_waits_for(streams.end_of(stream));
}

/// The asynchronous form of each call has the stream after the same arguments.
template <class Asynchronous>
void transfer(const Event& event, const std::optional<trace::Command>& command) {
  const bool is_asynchronous = event.name.find("Async") != std::string_view::npos;
  const CUstream handle = is_asynchronous ? event.as<Asynchronous>().hStream : nullptr;
  Placement placement;
  in_stream(event, handle, [&](Streams&, Streams::Stream& stream) { placement.stream = &stream; });
  if (!command || placement.stream == nullptr) return;
  event.session.add_transfer(command, placement);
  if (command->holds_host(is_asynchronous)) in_stream(event, handle, synchronize);
}

void copy_bytes(const Event& event) {
  const auto& call = event.as<cuMemcpy_params>();
  transfer<cuMemcpyAsync_params>(event, copy_command(call.dst, call.src, call.ByteCount));
}

template <class Asynchronous>
void copy_rows(const Event& event) {
  transfer<Asynchronous>(event, copy_command(*event.as<Asynchronous>().pCopy));
}

template <std::size_t element_bytes>
void fill(const Event& event) {
  const auto& call = event.as<cuMemsetD32_v2_params>();
  transfer<cuMemsetD32Async_params>(event, fill_command(call.dstDevice, call.N * element_bytes));
}

template <std::size_t element_bytes>
void fill_rows(const Event& event) {
  const auto& call = event.as<cuMemsetD2D32_v2_params>();
  transfer<cuMemsetD2D32Async_params>(event,
                                      fill_command(call.dstDevice, call.Width * call.Height * element_bytes));
}

void leave_out(const Event& event) { event.session.leave_out(event.name); }

void record_event(const Event& event) {
  const auto& call = event.as<cuEventRecord_params>();
  in_stream(event, call.hStream, [&](Streams& streams, Streams::Stream& stream) {
    streams.events[call.hEvent] = streams.end_of(stream);
  });
}

void wait_for_event(const Event& event) {
  const auto& call = event.as<cuStreamWaitEvent_params>();
  in_stream(event, call.hStream, [&](Streams& streams, Streams::Stream& stream) {
    streams.wait(stream, streams.events[call.hEvent]);
  });
}

void destroy_event(const Event& event) {
  event.session.order(
      [&](Streams& streams) { streams.events.erase(event.as<cuEventDestroy_v2_params>().hEvent); });
}

void synchronize_event(const Event& event) {
  event.session.order([&](Streams& streams) {
    streams.host_waits_for(streams.events[event.as<cuEventSynchronize_params>().hEvent]);
  });
}

void synchronize_stream(const Event& event) {
  in_stream(event, event.as<cuStreamSynchronize_params>().hStream, synchronize);
}

void synchronize_context(const Event& event) {
  event.session.order([](Streams& streams) { streams.host_waits_for_all(); });
}

using NamedAction = std::pair<std::string_view, Hook::Action>;

// Without "Async".
constexpr auto kTransfers = std::to_array<NamedAction>({
    {"cuMemcpy", copy_bytes},
    {"cuMemcpyHtoD", copy_bytes},
    {"cuMemcpyDtoH", copy_bytes},
    {"cuMemcpyDtoD", copy_bytes},
    {"cuMemcpy2D", copy_rows<cuMemcpy2DAsync_v2_params>},
    {"cuMemcpy2DUnaligned", copy_rows<cuMemcpy2DAsync_v2_params>},
    {"cuMemcpy3D", copy_rows<cuMemcpy3DAsync_v2_params>},
    {"cuMemsetD8", fill<1>},
    {"cuMemsetD16", fill<2>},
    {"cuMemsetD32", fill<4>},
    {"cuMemsetD2D8", fill_rows<1>},
    {"cuMemsetD2D16", fill_rows<2>},
    {"cuMemsetD2D32", fill_rows<4>},
});

constexpr auto kWaits = std::to_array<NamedAction>({
    {"cuEventRecord", record_event},
    {"cuEventRecordWithFlags", record_event},
    {"cuEventDestroy", destroy_event},
    {"cuStreamWaitEvent", wait_for_event},
    {"cuEventSynchronize", synchronize_event},
    {"cuStreamSynchronize", synchronize_stream},
    {"cuCtxSynchronize", synchronize_context},
});

}  // namespace

std::optional<Hook> find_timeline_hook(std::string_view call) {
  for (const auto& [name, action] : kWaits) {
    if (name == call) return Hook{.after = action};
  }
  for (const auto& [name, action] : kTransfers) {
    if (name == call.substr(0, call.find("Async"))) return Hook{.before = share_gpu, .after = action};
  }
  if (call.starts_with("cuMemcpy")) return Hook{.before = share_gpu, .after = leave_out};
  if (call.starts_with("cuStreamWriteValue") || call == "cuStreamBatchMemOp")
    return Hook{.before = share_gpu};
  return std::nullopt;
}

}  // namespace warpsim::injection
