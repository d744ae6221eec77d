#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("The manual's example of a policy is the file that is built here") {
  CHECK_THAT(read_file(WARPSIM_SOURCE_DIR "/docs/extending.md", 1 << 20),
             mentions(read_file(WARPSIM_SOURCE_DIR "/tests/explore/example_policy.cpp", 1 << 20)));
}

TEST_CASE("That policy starts a slow instruction before an older warp's quick ones") {
  const std::string text = "warps 2\nonly warp 0\n" + repeat(10, "NOP ; stall=1") +
                           "end\nonly warp 1\nMUFU.SIN R0, R1 ; stall=50\nend";
  CHECK(busy(text, {"sm.scheduler.count=1", "sm.scheduler.policy=greedy_oldest"}) == 60);
  CHECK(busy(text, {"sm.scheduler.count=1", "sm.scheduler.policy=slowest_first"}) == 50);
}
