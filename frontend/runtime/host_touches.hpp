// Which pages of managed memory host code has touched. Its page tables tell, since the emulator uses a second
// mapping. Unlike protecting the pages, that leaves system calls and the program's signal handlers alone.
#pragma once

#include <cstdint>
#include <vector>

#include "frontend/runtime/cuda.hpp"

namespace warpsim::runtime {

/// A snapshot, read as it is needed. Ask in order of address.
class HostTouches {
 public:
  HostTouches() = default;
  HostTouches(const HostTouches&) = delete;
  HostTouches& operator=(const HostTouches&) = delete;
  ~HostTouches();

  /// Whether the managed page at `address` has been touched since it was last forgotten.
  bool include(Address address);
  static void forget(Address address);
  /// Of the whole process. While it stays the same, no page is newly touched.
  static std::uint64_t fault_count();

 private:
  int file_ = -1;
  Address window_ = 0;
  std::vector<std::uint64_t> entries_;
};

}  // namespace warpsim::runtime
