#include "frontend/runtime/managed.hpp"

#include <algorithm>
#include <utility>

#include "frontend/runtime/host_touches.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/checksum.hpp"

namespace warpsim::runtime {
namespace {

using emulator::kManagedPageBytes;

/// The last page of an allocation moves only as many of these as it needs.
constexpr std::uint64_t kSmallestMigration = 4 << 10;

}  // namespace

ManagedPages::Page& ManagedPages::page_at(Address address) {
  return pages_[(address - base_) / kManagedPageBytes];
}

template <class Visit>
void ManagedPages::for_each_page(Range range, Visit visit) {
  HostTouches touches;
  for (Address address = range.address / kManagedPageBytes * kManagedPageBytes;
       address < range.address + range.size; address += kManagedPageBytes) {
    Page& page = page_at(address);
    notice_host_touch(address, page, touches);
    visit(address, page);
  }
}

void ManagedPages::add(Range allocation, bool has_values) {
  const std::uint64_t size = round_up(allocation.size, kSmallestMigration);
  pages_.resize(
      std::max<std::size_t>(pages_.size(), divide_up(allocation.address + size - base_, kManagedPageBytes)));
  for (std::uint64_t offset = 0; offset < size; offset += kManagedPageBytes) {
    page_at(allocation.address + offset) = {
        .bytes = static_cast<std::uint32_t>(std::min(kManagedPageBytes, size - offset)),
        .home = has_values ? Home::Host : Home::Nowhere};
  }
}

void ManagedPages::remove(Range allocation) {
  for_each_page(allocation, [](Address, Page& page) { page = {}; });
}

std::uint64_t ManagedPages::digest_of(Address address) {
  return checksum({reinterpret_cast<const char*>(device_.host_view(address, 1)), page_at(address).bytes});
}

void ManagedPages::notice_host_faults() {
  if (pages_.empty()) return;
  if (const std::uint64_t count = HostTouches::fault_count(); std::exchange(fault_count_, count) == count)
    return;
  HostTouches touches;
  for (std::size_t index = 0; index < pages_.size(); ++index) {
    Page& page = pages_[index];
    if (page.home >= Home::Device) notice_host_touch(base_ + index * kManagedPageBytes, page, touches);
  }
}

void ManagedPages::notice_host_touch(Address address, Page& page, HostTouches& touches) {
  if (page.bytes == 0 || page.home == Home::Host || !touches.include(address)) return;
  if (page.home == Home::Device) host_faults_ += page.bytes;
  // Page tables do not tell a read from a write, but the bytes do.
  const bool is_shared =
      page.is_read_mostly && page.home != Home::Nowhere && digest_of(address) == page.digest;
  page.home = is_shared ? Home::Both : Home::Host;
  if (is_shared) HostTouches::forget(address);
}

bool ManagedPages::is_remote(const Page& page) {
  if (page.is_read_mostly || page.home >= Home::Device) return false;
  return page.preferred == Home::Host ||
         (page.is_mapped_by_device && page.home == Home::Host && page.preferred != Home::Device);
}

void ManagedPages::settle_on_device(Address address, Page& page, bool keeps_host_copy) {
  if (page.home == Home::Host) HostTouches::forget(address);
  page.home = keeps_host_copy && page.home != Home::Nowhere ? Home::Both : Home::Device;
  if (page.is_read_mostly) page.digest = digest_of(address);
}

void ManagedPages::touch_from_device(Address address, Page& page, bool writes) {
  if (is_remote(page)) {
    page.home = Home::Host;
  } else if (writes || page.home < Home::Device) {
    if (page.home == Home::Nowhere) device_faults_.populated_bytes += page.bytes;
    if (page.home == Home::Host) device_faults_.migrated_bytes += page.bytes;
    settle_on_device(address, page, page.is_read_mostly && !writes);
  }
}

void ManagedPages::after_launch() {
  if (pages_.empty()) return;
  HostTouches touches;
  for (const auto& [address, was_written] : device_.touched_pages()) {
    Page& page = page_at(address);
    if (page.home == Home::Nowhere) notice_host_touch(address, page, touches);
    touch_from_device(address, page, was_written);
  }
  fault_count_ = HostTouches::fault_count();  // the emulator's own faults call for no search
}

DeviceFaults ManagedPages::take_device_faults() { return std::exchange(device_faults_, {}); }

std::uint64_t ManagedPages::take_host_faults() {
  notice_host_faults();
  return std::exchange(host_faults_, 0);
}

std::uint64_t ManagedPages::prefetch(Range range, bool to_device) {
  std::uint64_t bytes = 0;
  for_each_page(range, [&](Address address, Page& page) {
    if (page.home == (to_device ? Home::Host : Home::Device)) bytes += page.bytes;
    if (!to_device) {
      page.home = page.is_read_mostly && page.home >= Home::Device ? Home::Both : Home::Host;
    } else if (page.home < Home::Device) {
      settle_on_device(address, page, page.is_read_mostly);
    }
  });
  return bytes;
}

void ManagedPages::advise(Range range, cudaMemoryAdvise advice, bool names_device) {
  for_each_page(range, [&](Address address, Page& page) {
    switch (advice) {
      case cudaMemAdviseSetReadMostly:
        page.is_read_mostly = true;
        if (page.home >= Home::Device) page.digest = digest_of(address);
        break;
      case cudaMemAdviseUnsetReadMostly:
        page.is_read_mostly = false;
        if (page.home == Home::Both) page.home = page.preferred == Home::Host ? Home::Host : Home::Device;
        break;
      case cudaMemAdviseSetPreferredLocation:
        page.preferred = names_device ? Home::Device : Home::Host;
        break;
      case cudaMemAdviseUnsetPreferredLocation: page.preferred = Home::Nowhere; break;
      // The host cannot map the device's memory, so that it would like to changes nothing.
      case cudaMemAdviseSetAccessedBy: page.is_mapped_by_device |= names_device; break;
      case cudaMemAdviseUnsetAccessedBy: page.is_mapped_by_device &= !names_device; break;
    }
    may_have_remote_pages_ |= page.preferred == Home::Host || page.is_mapped_by_device;
  });
}

bool ManagedPages::is_mostly_on_host(Range range) {
  std::int64_t lead = 0;
  for_each_page(
      range, [&](Address, const Page& page) { lead += page.home == Home::Host || is_remote(page) ? 1 : -1; });
  return lead > 0;
}

void ManagedPages::note_copy_to(Range range) {
  for_each_page(range, [&](Address address, Page& page) {
    if (is_remote(page)) page.home = Home::Host;
    if (page.home != Home::Host) settle_on_device(address, page, false);
  });
}

void ManagedPages::note_fill(Range range) {
  for_each_page(range, [&](Address address, Page& page) { touch_from_device(address, page, true); });
}

std::vector<ManagedPages::Range> ManagedPages::remote_ranges() {
  std::vector<Range> ranges;
  if (!may_have_remote_pages_) return ranges;
  bool is_open = false;
  for_each_page({base_, pages_.size() * kManagedPageBytes}, [&](Address address, const Page& page) {
    if (page.bytes == 0) return;  // a range may as well take in what nothing can touch
    const bool was_open = std::exchange(is_open, is_remote(page));
    if (!is_open) return;
    if (!was_open) ranges.push_back({address, 0});
    ranges.back().size = address + kManagedPageBytes - ranges.back().address;
  });
  return ranges;
}

}  // namespace warpsim::runtime
