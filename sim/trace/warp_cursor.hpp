// Reading the steps of a launch.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "sim/trace/cache_policy.hpp"
#include "sim/trace/encoding.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/relocation.hpp"
#include "sim/trace/shape.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::trace {

class ChunkFile;

/// The steps of one launch. A chunk stays in memory only while some cursor reads it. Threads may share it.
class LaunchTrace {
 public:
  LaunchTrace(const ChunkFile& file, LaunchIndex index, std::vector<Payload> payloads, const Launch& launch);

  std::span<const Shape> shapes() const { return index_.shapes; }
  std::size_t chunk_count() const { return index_.chunks.size(); }

 private:
  friend class WarpCursor;
  using Chunk = std::shared_ptr<const std::string>;

  Chunk chunk(std::uint32_t number) const;

  const ChunkFile& file_;
  LaunchIndex index_;
  std::vector<Payload> payloads_;
  Relocation relocated_;
  std::vector<std::uint32_t> first_segment_;  // by block, and one past the last
  mutable std::mutex mutex_;
  mutable std::vector<std::weak_ptr<const std::string>> loaded_;
  mutable std::array<Chunk, 8> recent_;  // for the blocks that have yet to start
  mutable std::size_t loads_ = 0;
};

/// An access as replay sees it: lane `i` touches `base + shape->offsets[i]`.
struct AccessView {
  Space space = Space::Global;
  std::uint32_t shape_number = kUnlistedShape;
  const Shape* shape = nullptr;
  std::uint64_t base = 0;

  std::uint64_t address(unsigned lane) const {
    return base + static_cast<std::uint64_t>(shape->offsets[lane]);
  }
};

/// What a step records besides its PC and active lanes. One of these serves many cursors.
struct StepDetail {
  LaneMask executed = 0;
  unsigned access_count = 0;
  CachePolicy policy;  // if it has an access
  std::array<AccessView, kMaxAccesses> access_slots;
  std::array<Shape, kMaxAccesses> unlisted;

  std::span<const AccessView> accesses() const { return {access_slots.data(), access_count}; }
};

/// Walks one warp's steps: call `advance`, then `read` exactly once, for each.
class WarpCursor {
 public:
  void open(const LaunchTrace& launch, std::uint32_t block, unsigned warp);

  /// False after the last step.
  bool advance() {
    ++pc_;
    has_notes_ = false;
    if (run_left_ == 0 && !start_run()) return false;
    --run_left_;
    return true;
  }

  /// Where the next steps lie in the host's memory.
  const char* next_bytes() const { return ByteReader(bytes_).take(0).data(); }

  std::uint32_t pc() const { return pc_; }
  LaneMask active() const { return active_; }
  std::span<const SyncEvent> sync_events() const {
    if (!has_notes_) [[likely]]
      return {};
    return sync_events_;
  }
  std::span<const Box> boxes() const { return {boxes_.data(), has_notes_ ? boxes_.size() : 0}; }
  std::optional<std::uint32_t> argument() const { return has_notes_ ? argument_ : std::nullopt; }

  /// `payload` is that of the current PC.
  void read(Payload payload, StepDetail& detail) {
    detail.executed = payload.guarded ? read_guard() : active_;
    detail.access_count = 0;
    if (payload.accesses) read_accesses(payload.site, detail);
  }
  void read(StepDetail& detail) { read(launch_->payloads_[pc_], detail); }

 private:
  bool start_run();
  bool next_segment();
  void read_note(std::uint8_t kind);
  void read_box();
  LaneMask read_guard();
  void read_accesses(unsigned site, StepDetail& detail);

  std::uint32_t pc_ = 0;
  LaneMask active_ = 0;
  LaneMask listed_guard_ = 0;
  std::uint8_t run_left_ = 0;
  std::uint8_t warp_ = 0;
  bool has_notes_ = false;
  ByteReader bytes_;
  const LaunchTrace* launch_ = nullptr;
  BasePredictor bases_;
  std::uint32_t segment_ = 0, end_segment_ = 0;
  LaunchTrace::Chunk chunk_;
  std::optional<std::uint32_t> argument_;
  std::vector<SyncEvent> sync_events_;
  std::vector<Box> boxes_;
  std::uint64_t box_address_ = 0;
};

}  // namespace warpsim::trace
