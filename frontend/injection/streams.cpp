#include "frontend/injection/streams.hpp"

#include <utility>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {

Streams::Stream& Streams::named(CUstream handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): CUDA's constant
  if (handle == nullptr || handle == CU_STREAM_LEGACY) return legacy_;
  constexpr const char* kFailure = "a stream is unknown";
  // A handle may be used again, and that of the per-thread stream is the same for all threads.
  unsigned long long id = 0;
  check(driver().cuStreamGetId(handle, &id), kFailure);
  if (const auto known = by_id_.find(id); known != by_id_.end()) return known->second;
  unsigned flags = 0;
  int priority = 0;
  check(driver().cuStreamGetFlags(handle, &flags), kFailure);
  check(driver().cuStreamGetPriority(handle, &priority), kFailure);
  return by_id_[id] = {streams_++, priority, (flags & CU_STREAM_NON_BLOCKING) == 0};
}

Streams::Stream& Streams::branch(std::size_t number) {
  while (branches_.size() <= number) branches_.push_back({streams_++});
  return branches_[number];
}

void Streams::add(trace::Command& command, Stream& stream, trace::Stage stage) {
  command.stream = stream.id;
  command.priority = stream.priority;
  command.host_waited_for = std::exchange(newly_awaited_, {});
  end_of(stream).relaxed(stream.id, stage).precede(command, awaited_);
  stream.position = {};
  wait(stream, {stream.id, commands_++});
  submitted_.merge(stream.position);
}

trace::Milestone Streams::end_of(Stream& stream) {
  if (&stream == &legacy_) stream.position.merge(std::exchange(blocking_work_, {}));
  if (stream.is_blocking) stream.position.merge(legacy_.position);
  return stream.position;
}

void Streams::wait(Stream& stream, const trace::Milestone& milestone) {
  stream.position.merge(milestone);
  if (stream.is_blocking) blocking_work_.merge(milestone);
}

void Streams::host_waits_for(const trace::Milestone& milestone) {
  for (const auto& [stream, point] : milestone.latest()) {
    if (!awaited_.includes(stream, point.command)) newly_awaited_.push_back(point.command);
  }
  awaited_.merge(milestone);
}

}  // namespace warpsim::injection
