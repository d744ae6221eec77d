#include "frontend/runtime/device_work.hpp"

#include <algorithm>
#include <utility>

#include "sim/support/error.hpp"
#include "sim/trace/device_call.hpp"

namespace warpsim::runtime {

DeviceStreams::Stream DeviceStreams::named(Address handle, bool per_thread,
                                           std::pair<std::uint64_t, unsigned> caller) const {
  if (handle == 0) handle = per_thread ? kPerThread : kLegacy;
  if (handle == kLegacy) return {handle, caller.first, 0};
  if (handle == kPerThread) return {handle, caller.first, caller.second};
  require(handle <= kFireAndForget || streams_.contains({handle, 0, 0}), cudaErrorInvalidResourceHandle);
  return {handle, 0, 0};
}

Address DeviceStreams::create_stream() {
  streams_.try_emplace({++last_handle_, 0, 0});
  return last_handle_;
}

void DeviceStreams::destroy_stream(Address handle) {
  require(handle > kFireAndForget && streams_.erase({handle, 0, 0}) != 0, cudaErrorInvalidResourceHandle);
}

Address DeviceStreams::create_event() {
  events_.try_emplace(++last_handle_);
  return last_handle_;
}

void DeviceStreams::destroy_event(Address handle) {
  require(events_.erase(handle) != 0, cudaErrorInvalidResourceHandle);
}

DeviceStreams::Requests& DeviceStreams::ordered(const Stream& stream) {
  require(std::get<0>(stream) != kTailLaunch && std::get<0>(stream) != kFireAndForget);
  return streams_[stream];
}

DeviceStreams::Requests& DeviceStreams::event_at(Address handle) {
  require(events_.contains(handle), cudaErrorInvalidResourceHandle);
  return events_[handle];
}

void DeviceStreams::record(Address event, const Stream& stream) { event_at(event) = ordered(stream); }

void DeviceStreams::wait(const Stream& stream, Address event) {
  Requests& followed = ordered(stream);
  for (const std::uint32_t request : event_at(event)) {
    if (std::ranges::count(followed, request) == 0) followed.push_back(request);
  }
}

void DeviceStreams::submit(DeviceRequest request, const Stream& stream) {
  const auto number = static_cast<std::uint32_t>(requests_.size());
  if (number + 1 == trace::DeviceCall::kMaxRequests)
    throw InputError("a grid launches over {} children, which is not supported", number);
  if (std::get<0>(stream) == kFireAndForget) {
    request.stream = trace::ChildStream::FireAndForget;
  } else {
    request.after = std::exchange(streams_[stream], {number});
  }
  if (std::get<0>(stream) == kTailLaunch) {
    request.stream = trace::ChildStream::Tail;
    ++tail_launches_;
  }
  requests_.push_back(std::move(request));
}

}  // namespace warpsim::runtime
