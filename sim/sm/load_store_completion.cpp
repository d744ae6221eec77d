// How a memory instruction ends: its waits, its signals, the order of asynchronous copies, and its result.
#include "sim/sm/load_store_unit.hpp"

namespace warpsim::sm {
namespace {

// A copy signals once its data has landed; anything else as soon as its waits end.
bool signals_at_end(const MemoryOperation& operation) {
  return is_copy(operation.instruction->action) || is_bulk(operation.instruction->action);
}

}  // namespace

void LoadStoreUnit::begin_waits(std::uint32_t number, Cycle now) {
  MemoryOperation& operation = operations_[number];
  for (const trace::SyncEvent& event : operation.sync) {
    if (event.is_signal()) continue;
    if (event.space != trace::Space::Shared) {
      l1_.send_sync(engine::MessageKind::Watch, event.address, event.count,
                    operation.client(number, clock_.time_of(now)),
                    operation.instruction->action == Action::Load);
    } else if (trace::is_remote(event.address)) {
      peers_.send(*operation.warp->block, trace::remote_rank(event.address),
                  {.address = trace::shared_offset(event.address),
                   .token = number,
                   .value = event.count,
                   .kind = engine::MessageKind::PeerWatch},
                  0, now);
    } else if (operation.warp->block->sync.reached(event.address, event.count, {number, sm_.id()})) {
      continue;
    }
    operation.warp->last_wait = event;
    ++operation.waits;
    ++operation.unfinished;
  }
  if (operation.waits == 0 && !signals_at_end(operation)) signal(number, now);
}

void LoadStoreUnit::end_wait(std::uint32_t number, Cycle now) {
  MemoryOperation& operation = operations_[number];
  if (--operation.waits == 0 && !signals_at_end(operation)) signal(number, now);
  const bool in_sm = operation.instruction->gate == kSharedQueueGate;
  finish_part(number, now + (in_sm ? config_.sm.shared.latency : config_.l1.latency), now);
}

void LoadStoreUnit::signal(std::uint32_t number, Cycle now) {
  const MemoryOperation& operation = operations_[number];
  for (const trace::SyncEvent& event : operation.sync) {
    if (!event.is_signal()) continue;
    if (event.space != trace::Space::Shared) {
      l1_.send_sync(engine::MessageKind::Signal, event.address, 0,
                    operation.client(number, clock_.time_of(now)));
    } else if (trace::is_remote(event.address)) {
      peers_.send(*operation.warp->block, trace::remote_rank(event.address),
                  {.address = trace::shared_offset(event.address), .kind = engine::MessageKind::PeerSignal},
                  0, now);
    } else {
      signal_shared(*operation.warp->block, event.address, now);
    }
  }
}

void LoadStoreUnit::signal_shared(Block& block, std::uint64_t offset, Cycle now) {
  block.sync.signal(offset, [&](SharedWaiter waiter) { end_shared_wait(waiter, now); });
}

void LoadStoreUnit::end_shared_wait(SharedWaiter waiter, Cycle now) {
  if (waiter.sm == sm_.id()) return end_wait(waiter.operation, now);
  peers_.send(waiter.sm, {.token = waiter.operation, .kind = engine::MessageKind::WatchEnded}, 0, now);
}

void LoadStoreUnit::finish_part(std::uint32_t number, Cycle at, Cycle now) {
  MemoryOperation& operation = operations_[number];
  operation.done_at = std::max(operation.done_at, at);
  if (--operation.unfinished != 0) return;
  const Action action = operation.instruction->action;
  if (is_bulk(action)) signal(number, now);
  if (!is_copy(action)) return complete(number, now);
  Warp& warp = *operation.warp;
  if (action != Action::CommitCopies) signal(number, now);
  retire_copies(warp, now);
}

void LoadStoreUnit::retire_copies(Warp& warp, Cycle now) {
  while (!warp.copies.empty() && operations_[warp.copies.front()].unfinished == 0) {
    const std::uint32_t number = warp.copies.pop();
    MemoryOperation& operation = operations_[number];
    operation.done_at = warp.copies_done_at = std::max(warp.copies_done_at, operation.done_at);
    if (operation.instruction->action == Action::CommitCopies) signal(number, now);
    complete(number, now);
  }
}

void LoadStoreUnit::complete(std::uint32_t number, Cycle now) {
  const MemoryOperation& operation = operations_[number];
  const Action action = operation.instruction->action;
  Warp& warp = *operation.warp;
  operations_.release(number);
  table_.lower(warp, operation.instruction->write_counter, operation.done_at, now);
  if (holds_warp(action)) table_.resume(warp, operation.done_at, now);
  // A store holds its warp only until it has left.
  table_.end_operation(warp, operation.writes ? now + 1 : operation.done_at, now);
}

}  // namespace warpsim::sm
