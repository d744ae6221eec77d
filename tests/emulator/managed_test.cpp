// The runtime's account of where memory is, with real kernels and real touches of the host.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "frontend/runtime/memory.hpp"
#include "tests/emulator/test_gpu.hpp"
#include "tests/support/catch.hpp"

namespace warpsim::test {
namespace {

using runtime::MemoryKind;

constexpr std::uint64_t kPage = emulator::kManagedPageBytes, kPageWords = kPage / 4;

struct ManagedArray {
  explicit ManagedArray(unsigned threads = 1) : gpu("reaching.90", {.threads = threads}) {}

  /// Each block touches a word of a page. Gives the pages that migrated, and those that were populated.
  std::pair<std::uint64_t, std::uint64_t> launch(const std::string& kernel, unsigned first_page,
                                                 unsigned pages) {
    managed.before_launch();
    gpu.run(kernel, {.blocks = pages, .threads = 1024},
            {start, first_page * kPageWords, kPageWords, kernel == "load" ? out : ++stored});
    managed.after_launch();
    const runtime::DeviceFaults faults = managed.take_device_faults();
    return {faults.migrated_bytes / kPage, faults.populated_bytes / kPage};
  }

  volatile int& word(unsigned page) const {
    return static_cast<int*>(runtime::to_pointer(start))[page * kPageWords];
  }
  emulator::MemoryRange range(unsigned first, unsigned pages) const {
    return {start + first * kPage, pages * kPage};
  }

  static constexpr unsigned kPages = 600;
  TestGpu gpu;
  runtime::Memory memory{gpu.device(), 1 << 30};
  runtime::ManagedPages& managed = memory.managed;
  runtime::Address start = runtime::to_address(memory.allocate(kPages * kPage, MemoryKind::Managed));
  std::uint64_t out = gpu.zeros(kPages * 1024), stored = 100;
};

std::pair<std::uint64_t, std::uint64_t> moved(std::uint64_t migrated, std::uint64_t populated = 0) {
  return {migrated, populated};
}

}  // namespace

TEST_CASE("Managed pages migrate on first touch, in both directions", "[threads]") {
  ManagedArray array(GENERATE(1, 3));
  for (unsigned page = 0; page < 10; ++page) array.word(page) = 1;
  CHECK(array.launch("load", 4, 590) == moved(6, 584));
  CHECK(array.launch("store", 0, 594) == moved(4));
  CHECK(array.managed.take_host_faults() == 0);

  CHECK(array.word(2) == 101);
  array.word(500) = 0;
  const int zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
  CHECK(read(zeros, runtime::to_pointer(array.start + 8 * kPage - 1), 2) == 2);
  close(zeros);
  CHECK(array.managed.take_host_faults() == 4 * kPage);
  CHECK(array.managed.take_host_faults() == 0);
  CHECK(array.launch("load", 0, 594) == moved(4));

  // Freed pages come back empty, and with no home.
  array.memory.release(array.start);
  REQUIRE(runtime::to_address(array.memory.allocate(ManagedArray::kPages * kPage, MemoryKind::Managed)) ==
          array.start);
  CHECK(array.word(2) == 0);
  CHECK(array.launch("load", 0, 3) == moved(1, 2));
}

TEST_CASE("A prefetch spares the faults") {
  ManagedArray array;
  for (unsigned page = 0; page < 3; ++page) array.word(page) = 1;
  CHECK(array.managed.prefetch(array.range(0, 5), true) == 3 * kPage);
  CHECK(array.launch("store", 0, 5) == moved(0));
  CHECK(array.managed.prefetch(array.range(0, 2), false) == 2 * kPage);
  CHECK(array.word(1) + array.word(2) == 202);
  CHECK(array.managed.take_host_faults() == kPage);
}

TEST_CASE("A read-mostly page stays on both sides until one writes it") {
  ManagedArray array;
  array.word(0) = array.word(1) + 1;
  array.managed.advise(array.range(0, 2), cudaMemAdviseSetReadMostly, false);
  CHECK(array.launch("load", 0, 2) == moved(2));
  array.word(1) = array.word(0);
  CHECK(array.managed.take_host_faults() == 0);
  CHECK(array.launch("load", 0, 2) == moved(1));
  CHECK(array.launch("store", 0, 1) == moved(0));
  CHECK(array.word(0) == 101);
  CHECK(array.managed.take_host_faults() == kPage);
  CHECK(array.launch("load", 0, 2) == moved(0));
}

TEST_CASE("Host ranges hold pinned and registered memory, and pages that advice keeps on the host") {
  ManagedArray array;
  runtime::Memory& memory = array.memory;
  const auto is_on_host = [&](runtime::Address address) {
    return std::ranges::any_of(memory.host_ranges(),
                               [&](const auto& range) { return address - range.address < range.size; });
  };
  CHECK(memory.host_ranges().empty());
  std::vector<char> own(100);
  memory.register_host(runtime::to_address(own.data()), own.size(), 0);
  CHECK(is_on_host(memory.device_address(runtime::to_address(&own.back()))));
  for (int count = 0; count < 3; ++count)
    CHECK(is_on_host(runtime::to_address(memory.allocate(8, MemoryKind::Pinned))));
  CHECK(memory.host_ranges().size() == 1);

  array.word(5) = 1;
  array.managed.advise(array.range(1, 2), cudaMemAdviseSetPreferredLocation, false);
  array.managed.advise(array.range(5, 2), cudaMemAdviseSetAccessedBy, true);
  CHECK(array.launch("store", 0, 7) == moved(0, 4));
  std::vector<unsigned> remote;
  for (unsigned page = 0; page < 8; ++page) {
    if (is_on_host(array.start + page * kPage)) remote.push_back(page);
  }
  CHECK(remote == std::vector<unsigned>{1, 2, 5});
  CHECK(memory.host_ranges().size() == 3);
  CHECK_FALSE(is_on_host(array.out));
}

}  // namespace warpsim::test
