#include "sim/emulator/bounds.hpp"

#include <fmt/core.h>

#include <cstring>
#include <tuple>

namespace warpsim::emulator {
namespace {

bool is_passed(const Allocation& allocation, std::span<const std::byte> parameters) {
  for (std::size_t offset = 0; offset + sizeof(u64) <= parameters.size(); offset += sizeof(u64)) {
    u64 pointer = 0;
    std::memcpy(&pointer, &parameters[offset], sizeof pointer);
    if (allocation.holds(pointer, 1)) return true;
  }
  return false;
}

u64 distance_to(const Allocation& allocation, u64 address) {
  if (address < allocation.address) return allocation.address - address;
  return allocation.holds(address, 0) ? 0 : address - allocation.address - allocation.size;
}

}  // namespace

std::string StrayAddress::describe(u64 address) const {
  if (allocation == nullptr) return "in no allocation";
  if (allocation->region == Region::Heap) return "beside the heap of malloc()";
  std::string text = fmt::format(
      "offset {} in {} of {} bytes", static_cast<s64>(address - allocation->address),
      allocation->region == Region::Variables ? "a module's variables" : "an allocation", allocation->size);
  if (was_freed) text += " that was freed";
  if (next != nullptr) text += fmt::format(", or {} bytes before the next", next->address - address);
  return text;
}

StrayAddress explain_stray(const DeviceMemory& memory, u64 address, std::span<const std::byte> parameters) {
  const auto rank = [&](const Allocation& each) {
    return std::tuple(!is_passed(each, parameters), distance_to(each, address));
  };
  const Allocation* nearest = nullptr;
  for (const Allocation* each : {memory.at_or_before(address), memory.after(address)}) {
    if (each == nullptr || each->region == Region::Driver || distance_to(*each, address) >= kDevicePage)
      continue;
    if (nearest == nullptr || rank(*each) < rank(*nearest)) nearest = each;
  }
  // A driver maps whole pages, mostly side by side, and its own lie just below a program's first.
  const bool is_served = nearest != nullptr;
  if (const Allocation* freed = memory.find_freed(address)) {
    // An over-read may happen to land where a neighbour was.
    return {freed, true, is_served && is_passed(*nearest, parameters) && !is_passed(*freed, parameters)};
  }
  const Allocation* next = memory.after(address);
  const bool is_ambiguous = nearest != nullptr && next != nullptr && next != nearest &&
                            is_passed(*next, parameters) && distance_to(*next, address) < kDevicePage;
  return {nearest, false, is_served, is_ambiguous ? next : nullptr};
}

}  // namespace warpsim::emulator
