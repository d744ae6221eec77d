#include "sim/sm/distributed_shared_memory.hpp"

#include <algorithm>
#include <bit>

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

Cycle DistributedSharedMemory::send(MemoryOperation& operation, std::uint32_t number, Cycle now) {
  const DecodedInstruction& instruction = *operation.instruction;
  const bool loads = instruction.action == Action::Load;
  const bool is_atomic = instruction.memory.bank_use == memory::BankUse::Serialise ||
                         instruction.memory.bank_use == memory::BankUse::TrySwap;
  const bool returns = loads || (is_atomic && !operation.writes);
  Cycle held_until = 0;
  for (const PeerAccess& peer : operation.peers) {
    const std::uint8_t sectors = memory::touched_sectors(peer.words);
    const unsigned wavefronts = is_atomic ? divide_up<unsigned>(peer.lanes, std::popcount(peer.words)) : 1;
    const Cycle left = peers_.send(*operation.warp->block, trace::remote_rank(peer.line * memory::kLineBytes),
                                   {.token = number,
                                    .value = wavefronts,
                                    .kind = returns ? MessageKind::PeerRead : MessageKind::PeerWrite,
                                    .sectors = sectors},
                                   request_bytes(sectors, loads, is_atomic), now);
    operation.unfinished += returns ? 1 : 0;
    // Outgoing data has no buffer beyond a cycle's worth, so a full port holds up the unit.
    if (!loads) held_until = std::max(held_until, left - 1);
  }
  return held_until;
}

void DistributedSharedMemory::serve(const engine::Message& request, Cycle now) {
  const Cycle start = banks_.access(now, request.value);
  if (request.kind == MessageKind::PeerRead) {
    peers_.send(request.sm, {.token = request.token, .kind = MessageKind::PeerReply},
                memory::sector_count(request.sectors) * memory::kSectorBytes, start);
  }
}

}  // namespace warpsim::sm
