#include "sim/emulator/memory.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

#ifdef __SANITIZE_THREAD__
constexpr u64 kVisibleBase = 0x40'0000'0000;  // in one of the few ranges that it leaves to the program
#else
// Linux puts nothing of its own here, and neither does AddressSanitizer.
constexpr u64 kVisibleBase = 0x2000'0000'0000;
#endif
constexpr u64 kDeviceBase = 0x3000'0000'0000;
constexpr u64 kRangeBytes = 0x0800'0000'0000;
constexpr u64 kHostPage = 1 << 16;  // the largest that Linux uses
constexpr u64 kDevicePage = 2 << 20;

u64 padded(u64 size) { return round_up(size + 1, DeviceMemory::kAlignment); }

/// Linux allows a process some 65,000 mappings, and counts those that touch as one. So one that the program
/// sees takes in the gap up to the next.
u64 mapped_bytes(u64 size, bool host_visible) {
  return host_visible ? round_up(size, kHostPage) + kHostPage : padded(size);
}

}  // namespace

u64 AddressRanges::span(u64 size) const { return round_up(size, unit_) + unit_; }

u64 AddressRanges::take(u64 size) {
  if (size > kRangeBytes) return 0;
  if (const auto reused = free_.lower_bound(span(size));
      reused != free_.end() && reused->first == span(size)) {
    return free_.extract(reused).mapped();
  }
  // The driver starts large allocations on a page of their own.
  const u64 address = size > kDevicePage / 2 ? round_up(next_, kDevicePage) : next_;
  if (address + span(size) > end_) return 0;
  next_ = address + span(size);
  return address;
}

DeviceMemory::DeviceMemory()
    : device_ranges_(kDeviceBase, kRangeBytes, kAlignment),
      visible_ranges_(kVisibleBase, kRangeBytes, kHostPage) {}

DeviceMemory::~DeviceMemory() {
  while (!allocations_.empty()) release(allocations_.begin()->first);
}

Allocation DeviceMemory::allocate(u64 size, bool host_visible) {
  AddressRanges& ranges = host_visible ? visible_ranges_ : device_ranges_;
  const u64 address = ranges.take(size);
  if (address == 0) return {};
  const Allocation allocation = add(address, size, &ranges);
  if (allocation.address == 0) ranges.give_back(address, size);
  return allocation;
}

Allocation DeviceMemory::place(u64 address, u64 size) {
  const Allocation* last = at_or_before(address + size - 1);
  const bool is_ours = address < kLocalWindow + kWindowBytes && address + size > kDeviceBase;
  if (is_ours || (last != nullptr && last->address + last->size > address)) return {};
  return add(address, size, nullptr);
}

bool DeviceMemory::is_mapped(u64 size, const AddressRanges* ranges) const {
  return ranges == &visible_ranges_ || size >= kDevicePage;
}

Allocation DeviceMemory::add(u64 address, u64 size, AddressRanges* ranges) {
  constexpr int kLazy = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  const bool host_visible = ranges == &visible_ranges_;
  void* host = is_mapped(size, ranges)
                   ? mmap(std::bit_cast<void*>(host_visible ? address : 0), mapped_bytes(size, host_visible),
                          PROT_READ | PROT_WRITE, kLazy | (host_visible ? MAP_FIXED_NOREPLACE : 0), -1, 0)
                   : std::calloc(padded(size), 1);
  if (host == nullptr || host == MAP_FAILED) return {};
  // Large pages speed scattered accesses up, but in a vast allocation a few of those would fill the host.
  constexpr u64 kMaxForLargePages = 256 << 20;
  if (size >= kDevicePage && size <= kMaxForLargePages) madvise(host, size, MADV_HUGEPAGE);
  if (host_visible && size < kDevicePage) madvise(host, mapped_bytes(size, true), MADV_NOHUGEPAGE);
  return allocations_[address] = {{address, size, static_cast<std::byte*>(host)}, ranges};
}

bool DeviceMemory::release(u64 address) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end()) return false;
  const Entry& allocation = found->second;
  if (is_mapped(allocation.size, allocation.ranges)) {
    munmap(allocation.host, mapped_bytes(allocation.size, allocation.ranges == &visible_ranges_));
  } else {
    std::free(allocation.host);
  }
  if (allocation.ranges != nullptr) allocation.ranges->give_back(address, allocation.size);
  allocations_.erase(found);
  return true;
}

const Allocation* DeviceMemory::at_or_before(u64 address) const {
  const auto after = allocations_.upper_bound(address);
  return after == allocations_.begin() ? nullptr : &std::prev(after)->second;
}

const Allocation* DeviceMemory::find(u64 address) const {
  const Allocation* allocation = at_or_before(address);
  return allocation != nullptr && allocation->holds(address, 1) ? allocation : nullptr;
}

}  // namespace warpsim::emulator
