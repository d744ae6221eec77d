// Distributed shared memory: accesses to other blocks of a cluster, and from them.
#include <algorithm>

#include "sim/sm/load_store_unit.hpp"

namespace warpsim::sm {

using engine::MessageKind;

namespace {

// Data travels in flits of a sector. A load's address takes one, and so does an atomic's on a whole line.
unsigned request_bytes(std::uint8_t sectors, bool loads, bool is_atomic) {
  const unsigned count = memory::sector_count(sectors);
  const bool is_whole = count * memory::kSectorBytes == memory::kLineBytes;
  return (loads ? 1 : count + (is_atomic && is_whole ? 1 : 0)) * memory::kSectorBytes;
}

}  // namespace

// Returns whether any lane stays in its own block.
bool LoadStoreUnit::add_peers(MemoryOperation& operation, const trace::AccessView& access) {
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
  MemoryOperation& operation = operations_[number];
  const DecodedInstruction& instruction = *operation.instruction;
  const bool loads = instruction.action == Action::Load;
  const bool is_atomic = instruction.bank_use >= memory::BankUse::Serialise;
  const bool returns = loads || (is_atomic && !operation.writes);
  for (const PeerAccess& peer : operation.peers) {
    const std::uint8_t sectors = memory::touched_sectors(peer.words);
    const unsigned passes = is_atomic ? divide_up<unsigned>(peer.lanes, std::popcount(peer.words)) : 1;
    const Cycle left = peers_.send(*operation.warp->block, trace::remote_rank(peer.line * memory::kLineBytes),
                                   {.token = number,
                                    .value = passes,
                                    .kind = returns ? MessageKind::PeerRead : MessageKind::PeerWrite,
                                    .sectors = sectors},
                                   request_bytes(sectors, loads, is_atomic), now);
    operation.unfinished += returns ? 1 : 0;
    // Outgoing data has no buffer beyond a cycle's worth, so a full port holds up the unit.
    if (!loads) pipeline_free_at_ = std::max(pipeline_free_at_, left - 1);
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
  if (message.kind == MessageKind::PeerFill)
    return tma_.take_in(memory::sector_count(message.sectors) * memory::kSectorBytes, now);
  const Cycle start = banks_.access(now, message.value);
  if (message.kind == MessageKind::PeerRead) {
    peers_.send(message.sm, {.token = message.token, .kind = MessageKind::PeerReply},
                memory::sector_count(message.sectors) * memory::kSectorBytes, start);
  }
}

}  // namespace warpsim::sm
