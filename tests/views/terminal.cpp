#include "sim/views/terminal.hpp"

#include "sim/views/names.hpp"
#include "tests/support/catch.hpp"
#include "tests/views/recorded.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("The terminal shows warps, pipes and lanes") {
  const Recorded two(
      "warps 2\n@P0 IADD3 R0, R1, RZ, RZ ; stall=1 mask=0xff guard=0xf\nFADD R2, R3, RZ ; stall=8",
      {"sm.scheduler.count=1", "sm.pipes.integer.lanes=16", "sm.scheduler.policy=greedy_oldest"});
  CHECK(views::scheduler_text(two.timeline(), {}) ==
        "cycle 12                      |20\n"
        "scheduler 0\n"
        "  block 0 warp 0      iI.......\n"
        "  block 0 warp 1      rpiI.......\n"
        "  FP32 pipe            = =\n"
        "  integer pipe        ====\n");
  CHECK_THAT(views::issues_text(two.timeline(), two.run().launched(two.first()).kernel, {}),
             mentions("14      0     1  ####oooo........................  @P0 IADD3"));
  CHECK_THAT(views::scheduler_text(two.timeline(), {.scale = 3}), mentions("integer pipe        =\n"));
  CHECK(views::describe_window(two.timeline()) ==
        "SM 0, cycles 12 to 22, which is all the time that it was active.");
}

TEST_CASE("Every state has a letter of its own") {
  std::set<char> letters{'?'};
  for (std::size_t i = 0; i < metrics::kStalls.size(); ++i)
    CHECK(letters.insert(views::letter(static_cast<metrics::Stall>(i))).second);
}

TEST_CASE("A view says what its bounds left out") {
  const std::string loop = repeat(100, "FFMA R0, R0, R1, R1");
  const auto describe = [&](metrics::Window window) {
    return views::describe_window(Recorded(loop, {"sm.count=2"}, {.window = window}).timeline());
  };
  CHECK_THAT(describe({.cycles = 10}), mentions("cycles 12 to 21. It was active in cycles 12 to 411"));
  CHECK_THAT(describe({.from = 500}), mentions("no warp in the window"));
  CHECK_THAT(describe({.sm = 1}), mentions("SM 1 ran no block"));
  CHECK(views::describe_block_limit(Recorded("blocks 50001\nNOP").timeline(), 50001) ==
        "Only the first 50000 of 50001 blocks are shown.");
}
