// How a memory instruction ends: its waits, its signals, the order of asynchronous copies, and its result.
#include "sim/sm/load_store_unit.hpp"

namespace warpsim::sm {

void LoadStoreUnit::begin_waits(std::uint32_t number, Cycle now) {
  Operation& operation = operations_[number];
  for (const trace::SyncEvent& event : operation.sync) {
    if (event.is_signal()) continue;
    if (event.space != trace::Space::Shared) {
      l1_.send_sync(engine::MessageKind::Watch, event.address, event.count, client(number, now));
    } else if (operation.warp->block->sync.reached(event.address, event.count, number)) {
      continue;
    }
    operation.warp->last_wait = event;
    ++operation.waits;
    ++operation.unfinished;
  }
  if (operation.waits == 0 && !is_copy(operation.instruction->action)) signal(number, now);
}

void LoadStoreUnit::end_wait(std::uint32_t number, Cycle now) {
  Operation& operation = operations_[number];
  if (--operation.waits == 0 && !is_copy(operation.instruction->action)) signal(number, now);
  const bool in_sm = operation.instruction->gate == kSharedQueueGate;
  finish_part(number, now + (in_sm ? config_.sm.shared.latency : config_.l1.latency), now);
}

// A copy signals once its data has landed; anything else as soon as its waits end.
void LoadStoreUnit::signal(std::uint32_t number, Cycle now) {
  const Operation& operation = operations_[number];
  for (const trace::SyncEvent& event : operation.sync) {
    if (!event.is_signal()) continue;
    if (event.space == trace::Space::Shared) {
      operation.warp->block->sync.signal(event.address, [&](std::uint32_t waiter) { end_wait(waiter, now); });
    } else {
      l1_.send_sync(engine::MessageKind::Signal, event.address, 0, client(number, now));
    }
  }
}

void LoadStoreUnit::finish_part(std::uint32_t number, Cycle at, Cycle now) {
  Operation& operation = operations_[number];
  operation.done_at = std::max(operation.done_at, at);
  if (--operation.unfinished != 0) return;
  const Action action = operation.instruction->action;
  if (!is_copy(action)) return complete(number, now);
  Warp& warp = *operation.warp;
  if (action != Action::CommitCopies) signal(number, now);
  retire_copies(warp, now);
}

void LoadStoreUnit::retire_copies(Warp& warp, Cycle now) {
  while (!warp.copies.empty() && operations_[warp.copies.front()].unfinished == 0) {
    const std::uint32_t number = warp.copies.pop();
    Operation& operation = operations_[number];
    operation.done_at = warp.copies_done_at = std::max(warp.copies_done_at, operation.done_at);
    if (operation.instruction->action == Action::CommitCopies) signal(number, now);
    complete(number, now);
  }
}

void LoadStoreUnit::complete(std::uint32_t number, Cycle now) {
  const Operation& operation = operations_[number];
  const Action action = operation.instruction->action;
  Warp& warp = *operation.warp;
  operations_.release(number);
  table_.lower(warp, operation.instruction->write_counter, operation.done_at, now);
  if (action == Action::Fence || action == Action::BlockFence) table_.resume(warp, operation.done_at, now);
  // A store holds its warp only until it has left.
  table_.end_operation(warp, operation.writes ? now + 1 : operation.done_at, now);
}

}  // namespace warpsim::sm
