#include "sim/emulator/caller.hpp"

#include <cstring>

#include "sim/emulator/access.hpp"
#include "sim/emulator/system_calls.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

constexpr unsigned kArgumentRegisters = 12;

}  // namespace

// An argument goes whole into registers or onto the stack, and a later one may still take registers.
void Caller::take_argument(std::span<std::byte> bytes, unsigned alignment) {
  const unsigned first = round_up<unsigned>(used_registers_, divide_up<unsigned>(alignment, sizeof(u32)));
  const unsigned words = bytes.size() / sizeof(u32);
  if (first + words > kArgumentRegisters) {
    used_stack_ = round_up<u64>(used_stack_, alignment) + bytes.size();
    return read(kLocalWindow + warp_.reg(kStackPointer)[lane_] + used_stack_ - bytes.size(), bytes,
                alignment);
  }
  for (unsigned word = 0; word < words; ++word)
    std::memcpy(&bytes[word * sizeof(u32)], &warp_.reg(kFirstArgument + first + word)[lane_], sizeof(u32));
  used_registers_ = first + words;
}

void Caller::set_result(u64 value) const {
  warp_.reg(kFirstArgument)[lane_] = value;
  warp_.reg(kFirstArgument + 1)[lane_] = value >> 32;
}

// In pieces, since a thread's local memory is not contiguous on the host.
void Caller::read(u64 address, std::span<std::byte> bytes, unsigned alignment) const {
  for (std::size_t at = 0; at < bytes.size(); at += alignment)
    std::memcpy(&bytes[at], locate_generic(warp_, lane_, address + at, {alignment}), alignment);
}

void Caller::write(u64 address, std::span<const std::byte> bytes, unsigned alignment) const {
  for (std::size_t at = 0; at < bytes.size(); at += alignment)
    std::memcpy(locate_generic(warp_, lane_, address + at, {alignment, Intent::Store}), &bytes[at],
                alignment);
}

std::string Caller::text(u64 address) const {
  if (address == 0) return "(null)";
  std::string result;
  while (const char letter = load<char>(address + result.size())) result += letter;
  return result;
}

u64 Caller::allocate(u64 bytes) const { return warp_.grid->system->heap.allocate(bytes); }

bool Caller::release(u64 address) const { return address == 0 || warp_.grid->system->heap.release(address); }

std::pair<u64, unsigned> Caller::place() const {
  return {warp_.grid->launch.grid.number(warp_.block->position), warp_.index * kWarpSize + lane_};
}

void Caller::fault(const std::string& cause) const { throw Fault(lane_, "{}", cause); }

}  // namespace warpsim::emulator
