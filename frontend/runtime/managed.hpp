// Where each page of managed memory is, and what has to move when the host or the GPU touches it.
#pragma once

#include <cstdint>
#include <vector>

#include "frontend/runtime/cuda.hpp"
#include "sim/emulator/device.hpp"

namespace warpsim::runtime {

class HostTouches;

struct DeviceFaults {
  std::uint64_t migrated_bytes = 0;   // from the host
  std::uint64_t populated_bytes = 0;  // that nobody had touched, so they fault but are not copied

  /// Handling the faults takes far longer than the copy.
  std::uint64_t bytes() const { return migrated_bytes + populated_bytes; }
};

class ManagedPages {
 public:
  using Range = emulator::MemoryRange;

  explicit ManagedPages(emulator::Device& device) : device_(device) {}

  /// Variables have values from the start, which are on the host.
  void add(Range allocation, bool has_values);
  void remove(Range allocation);

  void before_launch() { notice_host_faults(); }
  void after_launch();
  /// What launches and fills have faulted on since the last call.
  DeviceFaults take_device_faults();
  /// The bytes that host code has faulted back from the device since the last call.
  std::uint64_t take_host_faults();

  /// Gives the bytes that have to be copied.
  std::uint64_t prefetch(Range range, bool to_device);
  void advise(Range range, cudaMemoryAdvise advice, bool names_device);
  /// Copies move no page, so they read and write wherever most of the range is.
  bool is_mostly_on_host(Range range);
  /// Call these after the bytes have changed.
  void note_copy_to(Range range);
  void note_fill(Range range);

  /// Those that advice keeps on the host, where kernels reach them. Sorted and merged.
  std::vector<Range> remote_ranges();

 private:
  enum class Home : std::uint8_t { Nowhere, Host, Device, Both };

  struct Page {
    std::uint32_t bytes = 0;
    Home home = Home::Nowhere;  // one that is Nowhere may be on the host by now
    bool is_read_mostly = false;
    Home preferred = Home::Nowhere;
    bool is_mapped_by_device = false;
    std::uint64_t digest = 0;  // of the device's bytes, if it is read-mostly
  };

  /// Calls `visit(address, page)` for each, once it is known where the page is.
  template <class Visit>
  void for_each_page(Range range, Visit visit);
  Page& page_at(Address address);
  static bool is_remote(const Page& page);
  std::uint64_t digest_of(Address address);
  void notice_host_faults();
  void notice_host_touch(Address address, Page& page, HostTouches& touches);
  void settle_on_device(Address address, Page& page, bool keeps_host_copy);
  void touch_from_device(Address address, Page& page, bool writes);

  emulator::Device& device_;
  Address base_ = device_.addresses(emulator::Region::Managed).address;
  std::vector<Page> pages_;
  bool may_have_remote_pages_ = false;
  std::uint64_t fault_count_ = 0;  // when the host's touches were last noticed
  DeviceFaults device_faults_;
  std::uint64_t host_faults_ = 0;
};

}  // namespace warpsim::runtime
