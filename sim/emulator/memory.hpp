// The GPU's global memory.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <unordered_map>
#include <vector>

#include "sim/emulator/lanes.hpp"
#include "sim/emulator/region.hpp"

namespace warpsim::emulator {

// Where generic addresses reach the other spaces, and where code lies. No allocation is near them.
inline constexpr u64 kSharedWindow = 0x3f01'0000'0000;
inline constexpr u64 kLocalWindow = 0x3f02'0000'0000;
inline constexpr u64 kWindowBytes = 1 << 24;
inline constexpr u64 kCodeBase = 0x3e00'0000'0000;
inline constexpr u64 kHeapBase = 0x3800'0000'0000;

/// The unit in which a driver maps memory.
inline constexpr u64 kDevicePage = 2 << 20;

class Checkpoint;

struct Allocation {
  u64 address = 0, size = 0;
  std::byte* host = nullptr;  // readable up to the next multiple of DeviceMemory::kAlignment
  Region region = Region::Device;
  bool is_shared = false;   // with other processes
  bool was_placed = false;  // at the caller's address; its bytes may show at another one too

  /// Whether host code or another process may write it while a kernel runs.
  bool has_other_writers() const { return is_shared || is_host_visible(region); }

  bool holds(u64 first, u64 bytes) const {
    return first - address <= size && bytes <= size - (first - address);
  }
};

/// Hands out the same addresses for the same calls, with a gap after each range so that overruns show.
class AddressRanges {
 public:
  AddressRanges(u64 start, u64 size, u64 unit)
      : start_(start), next_(start), end_(start + size), unit_(unit) {}

  /// 0 if there is no room.
  u64 take(u64 size);
  void give_back(u64 address, u64 size) { free_.emplace(span(size), address); }

  u64 start() const { return start_; }
  /// From the start to the end of the last range that was ever taken.
  u64 used_bytes() const { return next_ - start_; }

 private:
  u64 span(u64 size) const;

  u64 start_, next_, end_, unit_;
  std::multimap<u64, u64> free_;  // addresses by span
};

class DeviceMemory {
 public:
  static constexpr u64 kAlignment = 512;

  DeviceMemory();
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  /// Zero-filled. The address is 0 when addresses run out. Throws InputError if the host refuses the memory.
  Allocation allocate(u64 size, Region region);
  /// Likewise, at an address of the caller's choice. Empty if that is taken.
  Allocation place(u64 address, u64 size, Region region = Region::Device);
  bool release(u64 address);
  /// See Device::share.
  int share(u64 address, int file);
  /// The allocation that holds `address`, or null.
  const Allocation* find(u64 address) const;
  /// The allocation that starts last at or before `address`, or null.
  const Allocation* at_or_before(u64 address) const;
  /// The allocation that starts first after `address`, or null.
  const Allocation* after(u64 address) const;
  /// The one that held `address` until it was freed, or null. It has no bytes.
  const Allocation* find_freed(u64 address) const;
  /// Whether a word points into an allocation, or at its end.
  bool is_pointer(u64 word) const { return find(word) != nullptr || find(word - 1) != nullptr; }
  const AddressRanges& addresses(Region region) const { return ranges_[static_cast<unsigned>(region)]; }

  /// Call for each access of a kernel to managed memory.
  void touch_managed(u64 address, u64 end, bool writes);

  Checkpoint* checkpoint = nullptr;  // the innermost, which must save bytes before they are written
  /// Left by checkpoints for later ones, since fresh memory takes longer to get than to fill.
  std::vector<std::vector<std::byte>> spare_buffers;
  /// The managed pages that the running launch has touched, by address, and whether it wrote them.
  std::unordered_map<u64, bool> touched_pages;

 private:
  struct Entry : Allocation {
    int file = -1;  // that holds its bytes, if other processes may map them
  };

  Allocation add(Entry entry);
  static void free_bytes(const Entry& allocation);
  std::byte* map_managed(u64 address, u64 bytes);

  std::array<AddressRanges, 6> ranges_;  // by region
  std::map<u64, Entry> allocations_;
  std::map<u64, Allocation> freed_;
  int managed_file_ = -1;
};

}  // namespace warpsim::emulator
