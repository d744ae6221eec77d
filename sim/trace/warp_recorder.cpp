#include "sim/trace/warp_recorder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/support/bits.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/shape_table.hpp"

namespace warpsim::trace {
namespace {

// Events that go into a warp's hash, with a PC above them.
enum Event : std::uint8_t { kRun, kGuard, kAccess, kArgument, kBox, kSync, kEnd };

constexpr std::uint64_t tagged(Event event, std::uint64_t value) { return value << 3 | event; }

}  // namespace

void WarpRecorder::argument(std::uint32_t value) {
  state_.room = 0;
  bytes_.push_back(static_cast<char>(Note::Argument));
  put_varint(bytes_, value);
  state_.argument = value;
  state_.hash.add(tagged(kArgument, state_.next_pc), value);
}

void WarpRecorder::box(const Box& box) {
  state_.room = 0;
  bytes_.push_back(static_cast<char>(Note::Box));
  put_signed(bytes_, box.address - std::exchange(state_.box_address, box.address));
  put_varint(bytes_, box.row_bytes);
  state_.hash.add(tagged(kBox, state_.next_pc), box.row_bytes);
  for (const Box::Extent& extent : box.extents) {
    put_varint(bytes_, extent.count - 1);
    if (extent.count > 1) put_varint(bytes_, extent.stride);
    state_.hash.add(extent.count, extent.count > 1 ? extent.stride : 0);
  }
  add_to_pattern({.base = box.address,
                  .first = box.address,
                  .last = box.row_address(box.rows() - 1) + box.row_bytes - 1,
                  .lines = box.rows() * divide_up<std::uint64_t>(box.row_bytes, Buffer::kLineBytes)},
                 true);
}

void WarpRecorder::rewind() {
  if (!mark_) return;
  // The steps go, but the launch has still reached their memory.
  for (Touch& touch : touches_) touch.weight = touch.lines = 0;
  hand_in_touches();
  state_ = mark_->state;
  bytes_.resize(mark_->size);
  if (state_.room == 0) return;
  char& header = bytes_[state_.run_header];
  header = static_cast<char>((header & ~kRunLengthMask) | (kRunLengthMask - state_.room));
}

void WarpRecorder::start_run(std::uint32_t pc, LaneMask active) {
  const bool jumps = pc != state_.next_pc;
  const bool changes_mask = active != state_.active;
  state_.run_header = bytes_.size();
  bytes_.push_back(static_cast<char>((jumps ? kRunJumps : 0) | (changes_mask ? kRunChangesMask : 0)));
  if (jumps) put_signed(bytes_, std::uint64_t{pc} - state_.next_pc);
  if (changes_mask) put_varint(bytes_, ~active);
  // Where runs merely end depends on how the stream is cut into segments.
  if (jumps || changes_mask) state_.hash.add(tagged(kRun, state_.next_pc), std::uint64_t{pc} << 32 | active);
  state_.active = active;
  state_.room = kRunLengthMask;
}

void WarpRecorder::put_guard(LaneMask executed) {
  const GuardTag tag = executed == 0                     ? GuardTag::NoLane
                       : executed == state_.active       ? GuardTag::EveryLane
                       : executed == state_.listed_guard ? GuardTag::AsBefore
                                                         : GuardTag::Listed;
  bytes_.push_back(static_cast<char>(tag));
  state_.hash.add(tagged(kGuard, executed));
  if (tag != GuardTag::Listed) return;
  put_varint(bytes_, executed);
  state_.listed_guard = executed;
}

void WarpRecorder::put_accesses(std::uint32_t pc, std::span<const Access> accesses) {
  if (accesses.empty()) bytes_.push_back(0);
  const Payload payload = payloads_[pc];
  const unsigned site = payload.site;
  for (; open_notes_ != 0; --open_notes_) {
    Touch& note = touches_[touches_.size() - open_notes_];
    note.site = 2 * site + 1;
    note.writes = payload.writes;
  }
  const bool depends_on_address = policy_.is_range();
  std::uint32_t policy = std::exchange(policy_, {}).bits;
  if (policy != 0) state_.hash.add(policy);
  for (const Access& access : accesses) {
    const std::uint64_t base = access.addresses[std::countr_zero(access.lanes)];
    const std::uint32_t number = shapes_->find(pc, access);
    const bool unlisted = number == kUnlistedShape;
    bytes_.push_back(static_cast<char>(
        static_cast<unsigned>(access.space) | kAccessPresent | (unlisted ? kAccessUnlisted : 0) |
        (&access != &accesses.back() ? kAccessAnother : 0) | (policy != 0 ? kAccessHasPolicy : 0)));
    if (policy != 0) put_varint(bytes_, std::exchange(policy, 0));
    put_signed(bytes_, base - state_.bases.predict(access.space, site));
    state_.bases.update(access.space, site, base);
    if (unlisted) {
      put_shape(bytes_, shapes_->unlisted());
    } else {
      put_varint(bytes_, number);
    }

    const ShapeOutline shape = shapes_->outline(number);
    state_.hash.add(shape.hash ^ tagged(kAccess, std::uint64_t{pc} << 2 | static_cast<unsigned>(access.space))
                                     << 32);
    if (access.space != Space::Global || depends_on_address) state_.hash.add(base);
    if (access.space != Space::Global) continue;
    const std::uint64_t length = payload.is_bulk ? std::max(state_.argument, 1U) - 1 : 0;
    add_to_pattern({.site = 2 * site,
                    .writes = payload.writes && (!payload.is_bulk || &access != &accesses.front()),
                    .base = base,
                    .first = base + static_cast<std::uint64_t>(shape.lowest),
                    .last = base + static_cast<std::uint64_t>(shape.highest) + length,
                    .lines = shape.lines + length / Buffer::kLineBytes},
                   false);
  }
  if (!mark_ && !touches_.empty()) hand_in_touches();
}

void WarpRecorder::put_sync(const SyncEvent& event) {
  state_.room = 0;
  bytes_.push_back(static_cast<char>(event.space == Space::Shared ? Note::SharedSync : Note::GlobalSync));
  put_varint(bytes_, event.address);
  put_varint(bytes_, event.count);
  const bool is_shared = event.space == Space::Shared;
  state_.hash.add(tagged(kSync, state_.next_pc), event.count, is_shared ? event.address + 1 : 0);
  if (!is_shared)
    add_to_pattern({.base = event.address, .first = event.address, .last = event.address}, true);
}

void WarpRecorder::add_to_pattern(Touch touch, bool is_note) {
  // No GPU has such addresses, but a typed trace may. They belong to no buffer, and never move.
  if ((touch.first | touch.last) >> 60 != 0 || touch.first > touch.last) [[unlikely]] {
    state_.hash.add(touch.base);
    return;
  }
  touch.weight = state_.hash.value() | 1;
  touch.site = touch.site * planes_ + plane_;
  if (!is_note && !mark_) return sums_->add(touch);
  touch.writes |= is_note;  // until its step tells
  touches_.push_back(touch);
  open_notes_ += is_note ? 1 : 0;
}

void WarpRecorder::hand_in_touches() {
  for (const Touch& touch : touches_) sums_->add(touch);
  touches_.clear();
  open_notes_ = 0;
}

void WarpRecorder::finish() {
  unmark();
  sums_->add_warp(state_.hash.add(tagged(kEnd, state_.next_pc)).value());
}

void WarpRecorder::move_settled_to(std::string& segment) {
  put_varint(segment, bytes_.size());
  segment += bytes_;
  bytes_.clear();
  state_.room = 0;
}

}  // namespace warpsim::trace
