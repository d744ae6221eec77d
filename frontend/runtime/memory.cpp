#include "frontend/runtime/memory.hpp"

#include <cstring>

namespace warpsim::runtime {
namespace {

/// A mirror starts as far into a line as its range does, so that accesses align and coalesce alike.
constexpr Address kMirrorAlignment = 128;

bool takes_device_memory(MemoryKind kind) { return kind == MemoryKind::Device; }

emulator::Region region_for(MemoryKind kind) {
  if (kind == MemoryKind::Managed) return emulator::Region::Managed;
  return kind == MemoryKind::Device ? emulator::Region::Device : emulator::Region::Host;
}

}  // namespace

void* Memory::allocate(std::uint64_t size, MemoryKind kind, unsigned flags, cudaMemPool_t pool) {
  if (size == 0) return nullptr;
  require(!takes_device_memory(kind) || size <= free_bytes(), cudaErrorMemoryAllocation);
  const Address start = device_.allocate(size, region_for(kind));
  require(start != 0, cudaErrorMemoryAllocation);
  if (takes_device_memory(kind)) used_ += size;
  if (kind == MemoryKind::Managed) managed.add({start, size}, false);
  if (pool != nullptr) pool_bytes_[pool] += size;
  allocations_[start] = {.start = start, .size = size, .kind = kind, .flags = flags, .pool = pool};
  return to_pointer(start);
}

void Memory::take(std::uint64_t bytes) {
  require(bytes <= free_bytes(), cudaErrorMemoryAllocation);
  used_ += bytes;
}

void Memory::register_host(Address start, std::uint64_t size, unsigned flags) {
  require(start != 0 && size != 0 && start + size > start && !device_.find_allocation(start));
  const auto next = allocations_.lower_bound(start);
  require(find(start) == nullptr && (next == allocations_.end() || next->first >= start + size),
          cudaErrorHostMemoryAlreadyRegistered);
  allocations_[start] = {.start = start, .size = size, .kind = MemoryKind::Registered, .flags = flags};
}

void Memory::release(Address start) {
  const Allocation allocation = allocations_.extract(start).mapped();
  if (takes_device_memory(allocation.kind)) used_ -= allocation.size;
  if (allocation.pool != nullptr) pool_bytes_[allocation.pool] -= allocation.size;
  if (allocation.kind == MemoryKind::Managed) managed.remove({start, allocation.size});
  if (allocation.kind != MemoryKind::Registered) {
    device_.release(start);
  } else if (allocation.mirror != 0) {
    const Address mirror_start = allocation.mirror - start % kMirrorAlignment;
    device_.release(mirror_start);
    mirrored_.erase(mirror_start);
  }
}

void Memory::release_all() {
  while (!allocations_.empty()) release(allocations_.begin()->first);
}

Allocation* Memory::find(Address address) {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  Allocation& allocation = std::prev(next)->second;
  return address - allocation.start < allocation.size ? &allocation : nullptr;
}

Place Memory::place(Address address, std::uint64_t size) {
  require(address != 0);
  const Allocation* allocation = find(address);
  const auto range = device_.find_allocation(address);
  if (!range) {
    return {static_cast<std::byte*>(to_pointer(address)),
            allocation != nullptr ? allocation->kind : MemoryKind::Pageable};
  }
  require(size <= range->address + range->size - address);
  if (const auto host = mirrored_.find(range->address); host != mirrored_.end()) {
    const Address offset = address - allocations_.at(host->second).mirror;
    return {static_cast<std::byte*>(to_pointer(host->second + offset)), MemoryKind::Registered};
  }
  if (allocation != nullptr) return {device_.host_view(address, size), allocation->kind};
  const emulator::MemoryRange all_managed = device_.addresses(emulator::Region::Managed);
  const bool is_managed_variable = address - all_managed.address < all_managed.size;
  return {device_.host_view(address, size), is_managed_variable ? MemoryKind::Managed : MemoryKind::Device};
}

Address Memory::device_address(Address address) {
  Allocation& allocation = deref(find(address));
  if (allocation.kind != MemoryKind::Registered) return address;
  if (allocation.mirror == 0) {
    const Address skew = allocation.start % kMirrorAlignment;
    const Address start = device_.allocate(skew + allocation.size, emulator::Region::Host);
    require(start != 0, cudaErrorMemoryAllocation);
    mirrored_[start] = allocation.start;
    allocation.mirror = start + skew;
  }
  return allocation.mirror + (address - allocation.start);
}

std::vector<emulator::MemoryRange> Memory::host_ranges() {
  std::vector<emulator::MemoryRange> ranges = managed.remote_ranges();
  if (const auto pinned = device_.addresses(emulator::Region::Host); pinned.size != 0)
    ranges.insert(ranges.begin(), pinned);
  return ranges;
}

void Memory::update_mirrors(std::span<std::byte> parameters) {
  for (std::size_t offset = 0; offset + sizeof(Address) <= parameters.size(); offset += sizeof(Address)) {
    Address word = 0;
    std::memcpy(&word, &parameters[offset], sizeof word);
    if (find(word) != nullptr) word = device_address(word);
    std::memcpy(&parameters[offset], &word, sizeof word);
  }
  for (const auto& [mirror_start, start] : mirrored_) {
    Allocation& range = allocations_.at(start);
    auto* const mirror = static_cast<std::byte*>(to_pointer(range.mirror));
    std::memcpy(mirror, to_pointer(start), range.size);
    if (host_runs_meanwhile) range.mirrored_bytes.assign(mirror, mirror + range.size);
  }
}

void Memory::write_mirrors_back() {
  for (const auto& [mirror_start, start] : mirrored_) {
    const Allocation& range = allocations_.at(start);
    auto* const host = static_cast<std::byte*>(to_pointer(start));
    const auto* const mirror = static_cast<const std::byte*>(to_pointer(range.mirror));
    const std::byte* const before = range.mirrored_bytes.empty() ? host : range.mirrored_bytes.data();
    // The range may be read-only, so only what a kernel changed is written.
    if (std::memcmp(before, mirror, range.size) == 0) continue;
    for (std::uint64_t index = 0; index < range.size; ++index) {
      if (before[index] != mirror[index]) host[index] = mirror[index];
    }
  }
}

}  // namespace warpsim::runtime
