#pragma once

#include <algorithm>
#include <functional>
#include <map>

#include "frontend/runtime/capture.hpp"
#include "frontend/runtime/event.hpp"
#include "frontend/runtime/handle.hpp"
#include "frontend/runtime/held_work.hpp"
#include "frontend/runtime/report.hpp"
#include "frontend/runtime/timeline.hpp"
#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

inline int clamp_priority(int priority) { return std::clamp(priority, kGreatestPriority, kLeastPriority); }

class Stream : public HasHandle<Stream, cudaStream_t, cudaErrorInvalidResourceHandle> {
 public:
  Stream(unsigned flags, int priority);

  /// As `from`, but it also knows the handles of the default streams.
  static Stream& named(cudaStream_t handle);

  std::uint32_t id() const { return id_; }
  unsigned flags() const { return flags_; }
  int priority() const { return priority_; }
  bool is_legacy() const { return id_ == 0; }
  /// Whether its work and the legacy stream's wait for each other.
  bool is_blocking() const { return (flags_ & cudaStreamNonBlocking) == 0; }
  bool is_capturing() const { return capturing.capture != nullptr; }

  /// Runs the work, or adds it to the graph being captured.
  void submit(Work work);
  void launch(GraphExec& graph);
  /// The event fires when the latest work reaches `stage`.
  void record(Event& event, trace::Stage stage = trace::Stage::Ended);
  void call_back(std::function<void()> function);
  void wait(Event& event);
  /// Later work waits until `holds` does, which depends on memory.
  void wait_until(std::function<bool()> holds);
  /// The host waits for the work submitted so far.
  void synchronize();
  cudaError_t query();
  /// With the event or executable graph that the work also uses, if any.
  Uses uses(const void* object = nullptr) const { return {this, is_legacy(), is_blocking(), object}; }
  /// For a call that cannot be captured.
  void forbid_capture() const;

  cudaStreamAttrValue attribute(cudaStreamAttrID id);
  void set_attribute(cudaStreamAttrID id, const cudaStreamAttrValue& value);
  void copy_attributes(const Stream& other);

  CaptureState capturing;

 private:
  Stream() = default;  // the legacy stream
  static Stream& legacy();

  Milestone end_of_work();
  Milestone next_start();
  void advance(Milestone end);

  std::uint32_t id_ = 0;
  unsigned flags_ = 0;
  int priority_ = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes_;
  trace::AccessPolicyWindow window_;
  Milestone position_;
  Milestone
      blocking_work_;  // of the legacy stream: what blocking streams have done since its own latest work
};

/// Whether the null stream means the calling thread's own, as it does during a per-thread variant of a call.
bool& null_stream_is_per_thread();

}  // namespace warpsim::runtime
