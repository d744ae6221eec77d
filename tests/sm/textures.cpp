// The texture unit, against cycles counted by hand.
#include <fmt/format.h>

#include <functional>

#include "sim/trace/texel_access.hpp"
#include "tests/memory/loads.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

const Settings kRoundTextures{"sm.texture.latency=40", "sm.texture.sample_latency=20",
                              "sm.texture.filter_latency=7", "sm.texture.return_width=32"};

/// The column and row of each lane's first texel.
using Placement = std::function<std::pair<unsigned, unsigned>(unsigned lane)>;

/// One warp's fetch from a tiled texture that is 16 tiles high, as a listing.
metrics::KernelResult fetch_tiled(const Placement& place, unsigned bytes, bool filters,
                                  const Settings& settings = {}) {
  const trace::TexelAccess texels{trace::TexelLayout::Tiled, bytes, filters, bytes == 16,
                                  filters ? 0xfU : 1U};
  std::string step = fmt::format("0000 ffffffff argument={}", texels.encode());
  for (unsigned tap = 0; tap < (filters ? 4 : 1); ++tap) {
    for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
      const unsigned x = (place(lane).first + tap % 2) * bytes, y = place(lane).second + tap / 2;
      const unsigned tile = x / trace::kTileWidth * 16 + y / trace::kTileHeight;
      step += fmt::format("{}{:#x}", lane == 0 ? " global=" : ",",
                          (tile + 8) * trace::kTileBytes + trace::offset_in_tile(x, y));
    }
  }
  return run(R"(warpsim listing 1
target {"gpu":"","sm_count":0}
kernel {"name":"fetch","registers":8}
  0000 TEX.LL R6, R4, R2, R0, UR4, 0x0, 2D ; stall=1 write=0
command {"launch":{"block":{"x":32,"y":1,"z":1}}}
block 0
warp 0
)" + step + "\nend\n",
             settings);
}

std::uint64_t quad_cycles(const Placement& place, unsigned bytes, bool filters,
                          const Settings& settings = {}) {
  return fetch_tiled(place, bytes, filters, settings).counters[metrics::Counter::TextureBusyCycles];
}

Placement strided(unsigned across, unsigned down) {
  return [=](unsigned lane) { return std::pair(lane * across, lane % 8 * down); };
}

std::string fetch_and_use(const std::string& form, const std::string& address = "4*lane") {
  return form + " ; address=" + address + "\nFADD R1, R4, R4\n";
}

}  // namespace

TEST_CASE("A fetch adds its quads, its results and the unit's latency to the L1's") {
  const std::string index = fetch_and_use("TLD.LZ RZ, R4, R2, UR4, 0x0, 1D, 0x1");
  const auto after_index = [&](const std::string& second) {
    return latency_after(index, second, kRoundTextures);
  };
  CHECK(after_index(index) == kL1Hit + 4 + 4 + 40);
  CHECK(after_index(fetch_and_use("TLD.LZ R6, R4, R2, UR4, 0x0, 1D")) == kL1Hit + 4 + 4 * 4 + 40);
  CHECK(after_index(fetch_and_use("TEX.LL RZ, R4, R2, R0, UR4, 0x0, 2D, 0x1")) == kL1Hit + 8 + 4 + 40 + 20);
}

TEST_CASE("Quads take the cycles that they do on an H100") {
  CHECK(quad_cycles(strided(1, 0), 4, true) == 8);
  CHECK(quad_cycles(strided(2, 0), 4, true) == 8);
  CHECK(quad_cycles(strided(4, 0), 4, false) == 16);
  CHECK(quad_cycles(strided(8, 0), 4, false) == 32);
  CHECK(quad_cycles(strided(8, 0), 1, true) == 8);
  CHECK(quad_cycles(strided(0, 2), 4, true) == 8);
  CHECK(quad_cycles(strided(0, 4), 4, false) == 16);
  CHECK(quad_cycles(strided(0, 8), 4, false) == 32);
  CHECK(quad_cycles(strided(1, 1), 4, false) == 8);
  CHECK(quad_cycles(strided(1, 1), 4, true) == 16);
  CHECK(quad_cycles(strided(1, 0), 8, true) == 16);
  CHECK(quad_cycles(strided(1, 0), 16, false) == 16);
  CHECK(quad_cycles(strided(1, 0), 16, true) == 32);
  CHECK(quad_cycles(strided(1, 0), 16, true, {"sm.texture.quads=2"}) == 16);
}

TEST_CASE("A tiled sector holds two rows") {
  const auto sectors = [](const Placement& place) {
    return fetch_tiled(place, 4, false).counters[metrics::Counter::L2ReadSectors];
  };
  CHECK(sectors(strided(1, 0)) == 8);
  CHECK(sectors([](unsigned lane) { return std::pair(lane % 16, lane / 16); }) == 4);
}

TEST_CASE("A fetch that hits waits behind one that misses") {
  const std::string first = fetch_and_use("TLD.LZ RZ, R4, R2, UR4, 0x0, 1D, 0x1");
  // The load's miss comes after both, so it shows when the hit ended.
  const auto with_miss_by = [&](const std::string& form) {
    return busy(first + form + " ; address=0x10000+4*lane\n" + first + load("0x20000"), kRoundTextures);
  };
  CHECK(with_miss_by("TLD.LZ RZ, R5, R2, UR4, 0x0, 1D, 0x1") >=
        with_miss_by("LDG.E R5, [R2.64]") + kRowHit - kL1Hit);
}
