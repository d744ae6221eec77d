// Counts that are no power of two share the work evenly, and rates follow the config.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

double cycles_of(const std::string& text, const Settings& settings) {
  return static_cast<double>(run(text, settings).cycles);
}

}  // namespace

TEST_CASE("Seven SMs take equal shares of the blocks") {
  const std::string block = repeat(10, "NOP ; stall=100");
  const Settings seven{"sm.count=7", "gpc.count=3", "sm.max_blocks=1"};
  const double one_wave = cycles_of("blocks 7\n" + block, seven);
  CHECK(one_wave < 1100);
  CHECK(cycles_of("blocks 21\n" + block, seven) == Approx(3 * one_wave).epsilon(0.01));
  CHECK(cycles_of("blocks 22\n" + block, seven) == Approx(4 * one_wave).epsilon(0.01));
}

TEST_CASE("Three schedulers take equal shares of the warps") {
  const std::string work = repeat(100, "NOP ; stall=1");
  CHECK(busy("warps 6\n" + work, {"sm.scheduler.count=3"}) == 200);
  CHECK(busy("warps 7\n" + work, {"sm.scheduler.count=3"}) == 300);
}

TEST_CASE("Any number of channels or slices is kept busy") {
  // 2 MiB, read densely or with a stride that is a multiple of the count. The part in question moves 8 bytes
  // a cycle in each unit.
  const unsigned count = GENERATE(3, 5, 7);
  const unsigned stride = GENERATE_COPY(512U, 512 * count, 4096U);
  const std::string text = fmt::format(
      "blocks 8\nwarps 32\n{}",
      repeat(16, fmt::format("LDG.E.128 R4, [R2.64] ; address=16*lane + {}*warp + {}*block + {}*i stall=1",
                             stride, stride * 32, stride * 256)));
  const double ideal = (2 << 20) / (8.0 * count);
  // Strided lines are dealt out by a hash, which is even only in the long run.
  const double slack = stride == 512 ? 0.07 : 0.2;
  CAPTURE(count, stride);
  CHECK(cycles_of(text, {"sm.count=8", "l2.slices=8", fmt::format("dram.channels={}", count),
                         "dram.channel_width=8"}) == Approx(ideal).epsilon(slack));
  CHECK(cycles_of(text, {"sm.count=8", "dram.channels=8", fmt::format("l2.slices={}", count),
                         "l2.slice_width=8"}) == Approx(ideal).epsilon(slack));
}

TEST_CASE("An L2 of 6 MiB holds 5 MiB, and not 7") {
  const auto mebibytes_read = [](unsigned mebibytes) {
    const std::string pass =
        repeat(mebibytes * 64, "LDG.E.128.STRONG.GPU R4, [R2.64] ; address=16*thread + 16384*i");
    return run("warps 32\n" + repeat(2, pass), {"l2.size=6MiB", "l2.slices=5"})
               .metrics.at("dram__bytes_read.sum") /
           (1 << 20);
  };
  CHECK(mebibytes_read(5) == 5);
  CHECK(mebibytes_read(7) == Approx(14).epsilon(0.02));
}

TEST_CASE("Twice the Tensor Cores nearly halve a kernel that is bound by them") {
  std::string products;
  for (int sums = 0; sums < 32; sums += 4)
    products += fmt::format("HMMA.16816.F32 R{0}, R40, R44, R{0}\n", sums);
  const std::string text = "warps 8\n" + repeat(100, products);
  const double before = cycles_of(text, {});
  CHECK(before / cycles_of(text, {"sm.pipes.tensor.count=2x"}) == Approx(2).epsilon(0.05));
  CHECK(before / cycles_of(text, {"sm.pipes.tensor.fp16_to_fp32=2x"}) == Approx(2).epsilon(0.05));
  CHECK(before / cycles_of(text, {"sm.pipes.tensor.count=0.5x"}) == Approx(0.5).epsilon(0.05));
}
