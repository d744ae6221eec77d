#include "sim/emulator/checkpoint.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"

namespace warpsim::emulator {

TEST_CASE("Undoing a launch spares what others wrote beside its bytes") {
  constexpr u64 kBytes = 3 * Checkpoint::kPieceBytes + 100;
  const Region region = GENERATE(Region::Device, Region::Host);
  DeviceMemory memory;
  SystemCalls system(memory, [](std::string_view) {});
  const u64 start = memory.allocate(kBytes, region).address;
  if (region == Region::Device) memory.share(start, -1);
  const Allocation& allocation = *memory.find(start);

  std::mt19937 random(1);
  const std::span bytes(allocation.host, kBytes);
  std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random() % 100); });
  std::vector expected(bytes.begin(), bytes.end());

  constexpr std::byte kOfKernel{200}, kOfOthers{201};
  Checkpoint outer(memory, system);
  {
    Checkpoint inner(memory, system);
    for (int write = 0; write < 100; ++write) {
      const u64 first = random() % kBytes, size = std::min<u64>(1 + random() % 200, kBytes - first);
      inner.save(allocation, start + first, start + first + size);
      std::ranges::fill(bytes.subspan(first, size), kOfKernel);
    }
    for (u64 i = 0; i < kBytes; ++i) {
      if (bytes[i] != kOfKernel) bytes[i] = expected[i] = kOfOthers;
    }
    REQUIRE(std::ranges::count(bytes, kOfOthers) > 1000);
    CHECK(outer.has_other_writers());
    (GENERATE(true, false) ? inner : outer).roll_back();
  }
  CHECK(std::ranges::equal(bytes, expected));
}

}  // namespace warpsim::emulator
