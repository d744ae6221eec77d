#include "frontend/runtime/host_touches.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>

#include "sim/emulator/region.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {

HostTouches::~HostTouches() {
  if (file_ >= 0) close(file_);
}

bool HostTouches::include(Address address) {
  constexpr std::uint64_t kWindowBytes = 2 << 20, kPresentOrSwapped = std::uint64_t{3} << 62;
  constexpr const char* kPageMap = "/proc/self/pagemap";
  static const std::uint64_t host_page = sysconf(_SC_PAGESIZE);
  if (const Address window = address / kWindowBytes * kWindowBytes; window != window_) {
    if (file_ < 0) file_ = open(kPageMap, O_RDONLY | O_CLOEXEC);
    entries_.resize(kWindowBytes / host_page);
    const std::span bytes = std::as_writable_bytes(std::span(entries_));
    const auto offset = static_cast<off_t>(window / host_page * sizeof(std::uint64_t));
    if (file_ < 0 || pread(file_, bytes.data(), bytes.size(), offset) != std::ssize(bytes))
      throw InputError("managed memory cannot be traced without {}: {}", kPageMap, std::strerror(errno));
    window_ = window;
  }
  return std::ranges::any_of(
      std::span(entries_).subspan((address - window_) / host_page, emulator::kManagedPageBytes / host_page),
      [](std::uint64_t entry) { return (entry & kPresentOrSwapped) != 0; });
}

// The mapping is shared, so its bytes stay.
void HostTouches::forget(Address address) {
  madvise(to_pointer(address), emulator::kManagedPageBytes, MADV_DONTNEED);
}

std::uint64_t HostTouches::fault_count() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

}  // namespace warpsim::runtime
