// Memory that lies on a real GPU, of which the emulator fetches each page as a launch first reaches it.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "sim/emulator/memory.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::emulator {

/// Fills `bytes` from the GPU's memory at `address`, on any thread. Throws InputError.
using FetchMemory = std::function<void(u64 address, std::span<std::byte> bytes)>;

/// Serves one launch. Any thread may call.
class Pager {
 public:
  /// Pages count from the start of their allocation.
  static constexpr u64 kPageBytes = 64 << 10;

  class Pages {
   public:
    Pages(const Allocation& allocation, const FetchMemory& fetch);

    /// Call before each access.
    void reach(u64 address, u64 end) {
      const u64 last = std::min(end - allocation_.address, allocation_.size) - 1;
      for (u64 page = (address - allocation_.address) / kPageBytes; page <= last / kPageBytes; ++page) {
        if (!is_present_[page].load(std::memory_order_acquire)) fetch(page);
      }
    }

   private:
    friend class Pager;

    void fetch(u64 page);
    trace::AddressRange range_of(u64 page) const;

    Allocation allocation_;
    const FetchMemory& fetch_;
    std::vector<std::atomic<bool>> is_present_;
    std::mutex mutex_;
  };

  explicit Pager(FetchMemory fetch) : fetch_(std::move(fetch)) {}

  /// Null for the emulator's own memory.
  Pages* pages_of(const Allocation& allocation);
  /// The runs of pages that were fetched, by address. None goes on into another allocation.
  std::vector<trace::AddressRange> reached() const;

 private:
  FetchMemory fetch_;
  std::mutex mutex_;
  std::map<u64, Pages> by_address_;
};

}  // namespace warpsim::emulator
