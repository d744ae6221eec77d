#include "sim/sm/load_store_unit.hpp"

#include "sim/sm/line_requests.hpp"

namespace warpsim::sm {

using metrics::Counter;

void LoadStoreUnit::start(std::uint32_t number, Cycle now) {
  MemoryOperation& operation = to_.operations[number];
  const Action action = operation.instruction->action;
  to_.table.sub_cores()[operation.warp->place.sub_core].scheduler.open(operation.instruction->gate, now);
  time_in_pipeline(operation, now);
  if (action == Action::InvalidateL1 && !operation.is_skipped) to_.l1.invalidate();
  if (operation.fences_gpu()) to_.fences.start(number, now);
  if (operation.is_global && (operation.writes || action == Action::Atomic)) to_.fences.note_write();
  if (!operation.peers.empty()) free_at_ = std::max(free_at_, to_.remote.send(operation, number, now));
  if (operation.lines.empty() && operation.instruction->unit != ExecutionUnit::Tma) {
    to_.completion.all_sent(number, now);
  } else if (!send_lines(number, now)) {
    stalled_ = number;
  }
}

inline unsigned LoadStoreUnit::latency_of(const MemoryOperation& operation) const {
  const DecodedInstruction& instruction = *operation.instruction;
  if (instruction.action == Action::Shuffle) return config_.sm.load_store.shuffle_latency;
  if (instruction.memory.is_mbarrier()) return config_.sm.shared.mbarrier_latency;
  if (operation.fences_gpu()) return to_.fences.latency(instruction.action);
  const bool leaves_sm =
      instruction.gate == kGlobalQueueGate && !(operation.is_shared && operation.lines.empty());
  return leaves_sm ? config_.l1.latency : config_.sm.shared.latency;
}

// Occupies the pipeline and the sub-core's path to it, and works out when the operation has read its
// registers, and when it ends unless it misses.
inline void LoadStoreUnit::time_in_pipeline(MemoryOperation& operation, Cycle now) {
  const config::LoadStore& unit = config_.sm.load_store;
  const DecodedInstruction& instruction = *operation.instruction;
  const MemoryTraits& traits = instruction.memory;
  Warp& warp = *operation.warp;

  const unsigned wavefronts = std::max(operation.wavefronts, 1U);
  const unsigned busy =
      instruction.action == Action::Shuffle ? wavefronts : std::max(wavefronts, unit.interval);
  free_at_ = now + busy;
  // Only a wgmma or another SM can have taken the banks.
  const Cycle start = traits.uses_banks() ? to_.banks.access(now, busy) : now;
  warp.counters()[Counter::L1BusyCycles] += busy;
  const unsigned registers = operation.is_skipped ? 0 : traits.register_count;
  const auto transfer = divide_up<unsigned>(registers * memory::kLineBytes, unit.return_width);
  const auto storing = static_cast<unsigned>(
      instruction.action == Action::Store ? operation.lines.size() * unit.store_line_interval : 0);
  queues_.occupy(warp.place.sub_core, start + std::max({unit.address_interval, transfer, storing}));

  // Latencies count from issue, which was a cycle ago at the latest.
  const unsigned unpacking = traits.path == DataPath::Matrices ? 0 : traits.register_count - 1;
  const unsigned conflicts = wavefronts - 1 - operation.tag_wavefronts;
  operation.done_at = start - 1 + latency_of(operation) + conflicts * config_.sm.shared.conflict_latency +
                      operation.tag_wavefronts + unpacking;
  if (instruction.gate == kSharedQueueGate && !traits.is_mbarrier())
    operation.done_at = warp.outstanding.order_shared(operation.done_at);
  if (instruction.action == Action::CommitBulk) return;
  const unsigned reading = operation.writes ? transfer : 0;
  const Cycle reads_from =
      std::max(start - 1, instruction.action == Action::OrderStores ? warp.outstanding.shared_done_at() : 0);
  to_.table.lower(warp, instruction.scoreboard.read_counter, reads_from + unit.source_latency + reading, now);
}

// False if the L1 or the TMA unit ran out of room first.
bool LoadStoreUnit::send_lines(std::uint32_t number, Cycle now) {
  MemoryOperation& operation = to_.operations[number];
  const DecodedInstruction& instruction = *operation.instruction;
  if (instruction.unit == ExecutionUnit::Tma) {
    if (!to_.tma.has_room()) return false;
    to_.tma.accept(number, now);
    return true;
  }
  if (!request_lines(operation, number, to_.l1, clock_.time_of(now))) return false;
  free_at_ = std::max(free_at_, port_has_room_at(to_.l1, config_.l1, clock_, now));
  to_.completion.all_sent(number, now);
  return true;
}

}  // namespace warpsim::sm
