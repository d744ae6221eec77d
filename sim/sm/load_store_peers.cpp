// Distributed shared memory: accesses to other blocks of a cluster, and from them.
#include <algorithm>

#include "sim/sm/load_store_unit.hpp"

namespace warpsim::sm {

using engine::MessageKind;

// Returns whether any lane stays in its own block.
bool LoadStoreUnit::add_peers(Operation& operation, const trace::AccessView& access) {
  bool any_own = false;
  for (const unsigned lane : SetBits(access.shape->lanes)) {
    const std::uint64_t address = access.address(lane);
    any_own |= !trace::is_remote(address);
    if (!trace::is_remote(address)) continue;
    auto peer = std::ranges::find(operation.peers, address / memory::kLineBytes, &PeerAccess::line);
    if (peer == operation.peers.end()) peer = operation.peers.insert(peer, {address / memory::kLineBytes});
    peer->words |= memory::word_mask(address, operation.instruction->access_bytes);
    ++peer->lanes;
  }
  return any_own;
}

void LoadStoreUnit::send_to_peers(std::uint32_t number, Cycle now) {
  Operation& operation = operations_[number];
  const DecodedInstruction& instruction = *operation.instruction;
  const bool loads = instruction.action == Action::Load;
  const bool is_atomic = !loads && instruction.action != Action::Store && !instruction.merges_lanes;
  const bool returns = loads || (is_atomic && !operation.writes);
  for (const PeerAccess& peer : operation.peers) {
    const std::uint8_t sectors = memory::touched_sectors(peer.words);
    const unsigned passes = is_atomic ? divide_up<unsigned>(peer.lanes, std::popcount(peer.words)) : 1;
    const Cycle left = peers_.send(*operation.warp->block, trace::remote_rank(peer.line * memory::kLineBytes),
                                   {.token = number,
                                    .value = passes,
                                    .kind = returns ? MessageKind::PeerRead : MessageKind::PeerWrite,
                                    .sectors = sectors},
                                   loads ? 0 : memory::sector_count(sectors) * memory::kSectorBytes, now);
    operation.unfinished += returns ? 1 : 0;
    // Nothing buffers outgoing data, so a full port holds up the unit.
    if (!loads) pipeline_free_at_ = std::max(pipeline_free_at_, left);
  }
}

void LoadStoreUnit::receive_sync(const engine::Message& message, Block* block, Cycle now) {
  const std::uint32_t offset = trace::shared_offset(message.address);
  const SharedWaiter waiter{message.token, message.sm};
  if (message.kind == MessageKind::PeerSignal) {
    if (block != nullptr) signal_shared(*block, offset, now);
  } else if (block == nullptr || block->sync.reached(offset, message.value, waiter)) {
    end_shared_wait(waiter, now);
  }
}

void LoadStoreUnit::receive_from_peer(const engine::Message& message, Cycle now) {
  if (message.kind == MessageKind::PeerReply)
    return finish_part(message.token, now + config_.l1.latency, now);
  const Cycle start = std::max(now, pipeline_free_at_);
  pipeline_free_at_ = start + message.value;
  bank_cycles_ += message.value;
  if (message.kind == MessageKind::PeerRead) {
    peers_.send(message.sm, {.token = message.token, .kind = MessageKind::PeerReply},
                memory::sector_count(message.sectors) * memory::kSectorBytes, start);
  }
}

}  // namespace warpsim::sm
