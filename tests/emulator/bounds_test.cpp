// The ends of allocations, and of the heap.
#include "tests/emulator/test_gpu.hpp"
#include "tests/support/catch.hpp"

namespace warpsim::test {
namespace {

constexpr std::uint64_t back(std::uint64_t words) { return -words; }

}  // namespace

TEST_CASE("A load near an allocation gets one warning and zeros, and a store there is a fault") {
  TestGpu gpu("reaching.90");
  const auto first = gpu.zeros(100), data = gpu.upload(std::vector(100, 5)), out = gpu.zeros(96);
  for (int launch = 0; launch < 2; ++launch) gpu.run("load", {.blocks = 3}, {data, back(120), 120, out});
  const std::vector<int> loaded = gpu.download<int>(out, 96);
  CHECK(std::vector{loaded[0], loaded[32], loaded[64]} == std::vector{1, 6, 1});
  REQUIRE(gpu.warnings().size() == 1);
  // It is nearer to the first allocation, but the kernel was not given that.
  CHECK_THAT(gpu.warnings()[0], mentions("block (0,0,0)") &&
                                    mentions("offset -480 in an allocation of 400 bytes") &&
                                    mentions("reaching.cu:5"));

  CHECK_THAT(gpu.failure("store", {}, {data, back(1), 0, 0}), mentions("offset -4 in an allocation"));
  CHECK_THAT(gpu.failure("load", {}, {data, 1 << 20, 0, out}), mentions("in no allocation"));
  // As on a GPU, the driver's pages lie below the first allocation, and shared memory comes in 128 bytes.
  CHECK(gpu.failure("load", {}, {first, back(1000), 0, out}) == "no fault");
  CHECK_THAT(gpu.failure("store", {}, {first, back(1000), 0, 0}),
             mentions("offset -4000 in an allocation of 400 bytes"));
  CHECK_THAT(gpu.failure("load", {}, {first, back(1 << 20), 0, out}), mentions("in no allocation"));
  CHECK(gpu.failure("load_shared", {.shared_bytes = 80}, {31, out}) == "no fault");
  CHECK_THAT(gpu.failure("load_shared", {.shared_bytes = 80}, {32, out}), mentions("out-of-bounds"));
}

TEST_CASE("A use after free says so, until the address is allocated again") {
  TestGpu gpu("reaching.90");
  const auto out = gpu.zeros(32), freed = gpu.zeros(100);
  gpu.device().release(freed);
  for (const char* kernel : {"load", "store"})
    CHECK_THAT(gpu.failure(kernel, {}, {freed, 3, 0, out}),
               mentions("offset 12 in an allocation of 400 bytes that was freed"));
  CHECK(gpu.failure("load", {}, {out, (freed - out) / 4, 0, out}) ==
        "no fault");  // an over-read that lands there
  REQUIRE(gpu.zeros(90) == freed);
  CHECK_THAT(gpu.failure("store", {}, {freed, 95, 0, 0}), mentions("in an allocation of 360 bytes)"));
}

TEST_CASE("The heap holds about as many pieces as an H200's") {
  TestGpu gpu("reaching.90");
  const auto count = gpu.zeros(1);
  const auto pieces = [&](unsigned size) {
    gpu.run("fill_heap", {.threads = 1}, {size, count});
    return gpu.download(count, 1)[0];
  };
  // In this order, each size needs the holes of the one before to have joined.
  CHECK(pieces(256) == 22'671);  // 22,667 on the GPU
  CHECK(pieces(1 << 20) == 6);
  CHECK(pieces(7'000'000) == 1);
  CHECK(pieces(8'000'000) == 0);
  CHECK_FALSE(gpu.device().set_heap_bytes(64 << 20));

  gpu.device().reset_heap();
  CHECK((gpu.device().set_heap_bytes(1) && gpu.device().heap_bytes() == 4 << 20));
  CHECK((gpu.device().set_heap_bytes(5'000'000) && gpu.device().heap_bytes() == 5'046'272));
  CHECK(gpu.device().set_heap_bytes(64 << 20));
  CHECK(pieces(4 << 20) == 13);
}

}  // namespace warpsim::test
