// Issue, pipes, registers, branches and barriers, against cycles counted by hand.
#include "sim/sm/policy.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

using namespace warpsim::test;

namespace {

const char* const kChain = "FFMA R0, R0, R1, R1";
const char* const kFourAdds = "FADD R0, R8, R9\nFADD R1, R8, R9\nFADD R2, R8, R9\nFADD R3, R8, R9";
const char* const kFourIntegerAdds =
    "IADD3 R0, R8, R9, RZ\nIADD3 R1, R8, R9, RZ\nIADD3 R2, R8, R9, RZ\nIADD3 R3, R8, R9, RZ";
const char* const kOneScheduler = "sm.scheduler.count=1";

}  // namespace

TEST_CASE("A dependent chain takes the pipe's latency for each instruction") {
  const auto result = run(repeat(10, kChain));
  CHECK(result.cycles == kStartAndEnd + 40);
  CHECK(result.warp_cycles.at("selected") == 10);
  CHECK(result.warp_cycles.at("wait") == 30);
  CHECK(result.warp_cycles.at("no_instruction") == 2);
  CHECK(result.metrics.at("smsp__warps_active.sum") == 42);
}

TEST_CASE("Stall counts follow a latency that the config changes") {
  CHECK(busy(repeat(10, kChain), {"sm.pipes.fp32.latency=7"}) == 70);
  CHECK(busy(repeat(10, kChain), {"sm.pipes.fp32.latency=2"}) == 20);
  // Nothing explains this stall, so it stays.
  CHECK(busy(repeat(10, "FADD R0, R1, R2 ; stall=6"), {"sm.pipes.fp32.latency=2"}) == 60);
}

TEST_CASE("Four warps on a scheduler hide a latency of four") {
  // The last warp starts three cycles after the first.
  CHECK(busy("warps 16\n" + repeat(10, kChain)) == 3 + 40);
}

TEST_CASE("Some instructions take issue slots or lanes from others") {
  const auto for_each_round = [](const std::string& first, Settings settings = {}) {
    settings.emplace_back(kOneScheduler);
    settings.emplace_back("sm.pipes.fp32.lanes=32");
    settings.emplace_back("sm.pipes.multiply.lanes=16");
    settings.emplace_back("sm.pipes.fp16.lanes=16");
    const std::string round = first + " ; stall=1\n" + repeat(8, "FADD R0, R8, R9 ; stall=1");
    return (busy("warps 4\n" + repeat(20, round), settings) -
            busy("warps 4\n" + repeat(10, round), settings)) /
           40;
  };
  CHECK(for_each_round("IMAD R4, R6, R7, RZ") == 1 + 8);
  CHECK(for_each_round("IMAD.WIDE R4, R6, R7, RZ") == 3 + 8);
  CHECK(for_each_round("HFMA2 R4, R6, R7, RZ") == 2 + 8);
  CHECK(for_each_round("HFMA2 R4, R6, R7, RZ", {"sm.pipes.fp16.on_fp32=false"}) == 1 + 8);
  CHECK(for_each_round("MUFU.EX2 R4, R6", {"sm.pipes.special.dispatch_time=1"}) == 2 + 8);
  CHECK(for_each_round("STS [R4], R6", {"sm.registers.transfer_time=0.5"}) == 2 + 8);
}

TEST_CASE("The oldest block goes first, and its warps take turns") {
  const auto resident = [](const std::string& policy) {
    return run("blocks 2\nwarps 2\n" + repeat(100, "NOP ; stall=2"),
               {kOneScheduler, "sm.scheduler.policy=" + policy})
        .metrics.at("smsp__warps_active.sum");
  };
  // Two warps fill the scheduler, so the first block leaves after 200 cycles and the second after 400.
  CHECK(resident("oldest_block") == Approx(2 * 200 + 2 * 400).margin(12));
  CHECK(resident("greedy_fair") == Approx(4 * 400).margin(12));
}

TEST_CASE("A pipe's width sets its rate") {
  CHECK(busy(repeat(10, kFourAdds)) == 40);
  const auto narrow = run(repeat(10, kFourIntegerAdds));
  CHECK(narrow.cycles == kStartAndEnd + 39 * 2 + 1);
  CHECK(narrow.warp_cycles.at("math_pipe_throttle") == 39);
  CHECK(busy(repeat(10, kFourIntegerAdds), {"sm.pipes.integer.lanes=128"}) == 40);
  CHECK(busy(repeat(10, kFourAdds), {"sm.pipes.fp32.lanes=32"}) == 39 * 4 + 1);
}

TEST_CASE("Multiplication takes FP32 lanes") {
  const std::string pair = repeat(10, "IMAD R0, R8, R9, RZ\nFADD R1, R8, R9");
  CHECK(busy(pair) == 20);
  CHECK(busy(pair, {"sm.pipes.fp32.lanes=64"}) == 19 * 2 + 1);
}

TEST_CASE("Two FP64 lanes serve all four schedulers in turn") {
  CHECK(busy("warps 4\nDADD R0, R2, R4", {"sm.pipes.fp64.lanes=2", "sm.pipes.fp64.queue=0"}) == 3 * 16 + 1);
}

TEST_CASE("A queue lets special functions issue ahead of their pipe") {
  const std::string three = "MUFU.EX2 R0, R8 ; stall=1\nMUFU.EX2 R1, R8\nMUFU.EX2 R2, R8";
  CHECK(run(three).warp_cycles.at("mio_throttle") == 2 * 7);
  CHECK(run(three, {"sm.pipes.special.queue=2"}).warp_cycles.at("mio_throttle") == 0);
}

TEST_CASE("A dependence counter holds the consumer, and only the consumer") {
  const auto result = run("MUFU.EX2 R0, R8 ; write=3\nFADD R1, R8, R9\nFADD R2, R0, R9 ; wait=3");
  CHECK(result.cycles == kStartAndEnd + 20 + 1);
  CHECK(result.warp_cycles.at("short_scoreboard") == 18);
  // The hardware checks no register.
  CHECK(busy("control written\nMUFU.EX2 R0, R8 ; write=3\nFADD R2, R0, R9") == 2);
}

TEST_CASE("Yield costs a lone warp a cycle") { CHECK(busy(repeat(10, "FADD R0, R8, R9 ; yield")) == 20); }

TEST_CASE("Tensor Core stalls follow the config's rate and latency") {
  const std::string dependent = repeat(10, "HMMA.16816.F32 R0, R20, R24, R0");
  CHECK(busy(dependent) == 240);
  CHECK(busy(dependent, {"sm.pipes.tensor.latency=12"}) == 120);
  // As ptxas schedules independent ones for sm_90. 2,048 FMAs at 128 in each sub-core take 16 cycles.
  const std::string independent = repeat(10, "HMMA.16816.F32 R0, R20, R24, RZ ; stall=6");
  CHECK(busy(independent) == 60);
  CHECK(busy(independent, {"sm.pipes.tensor.fp16_to_fp32=684"}) == 30);
  CHECK(busy(independent, {"sm.pipes.tensor.fp16_to_fp32=128"}) == 9 * 16 + 6);
  CHECK(busy(independent, {"sm.pipes.tensor.count=8"}) == 30);
}

TEST_CASE("Sources in one bank cost bubbles, unless they are reused") {
  // After the first, whose three reads fit the window.
  const auto three = run(repeat(10, "FFMA R1, R2, R4, R6"));
  CHECK(three.warp_cycles.at("dispatch_stall") == 8 * 2);
  CHECK(run(repeat(10, "FFMA R1, R2, R4, R7")).warp_cycles.at("dispatch_stall") == 7);
  const std::string reused = repeat(10, "FFMA R1, R2.reuse, R4, R7");
  CHECK(busy(reused) == 10);
  CHECK(run(reused, {"sm.registers.reuse_cache=false"}).warp_cycles.at("dispatch_stall") == 7);
}

TEST_CASE("A policy that holds its warps back for ever is refused, not waited for") {
  struct Stubborn : warpsim::sm::CacheAwarePolicy {
    unsigned choose(const warpsim::sm::WarpChoice& choice) override {
      return choice.next_of(choice.eligible);
    }
    std::uint64_t hold_back(const warpsim::sm::WarpChoice& choice) override { return choice.eligible; }
  };
  const warpsim::sm::Policies::Entry<Stubborn> entry("stubborn");
  CHECK_THROWS_WITH(run("NOP", {"sm.scheduler.policy=stubborn"}), mentions("has held back all"));
}

TEST_CASE("Policies choose as their names say") {
  // Warp 0 has two instructions and a long last stall; warp 1 has three. The end shows when warp 0 finished.
  const std::string text =
      "warps 2\nonly warp 0\nNOP ; stall=1\nNOP ; stall=15\nend\nonly warp 1\nNOP\nNOP\nNOP\nend";
  const auto with = [&](const std::string& policy) {
    return busy(text, {kOneScheduler, "sm.scheduler.policy=" + policy});
  };
  CHECK(with("greedy_oldest") == 1 + 15);    // 0 0 1 1 1
  CHECK(with("round_robin") == 2 + 15);      // 0 1 0 1 1
  CHECK(with("greedy_youngest") == 4 + 15);  // 1 1 1 0 0
  CHECK(with("GTO") == with("greedy_oldest"));
  CHECK(with("lrr") == with("round_robin"));
  CHECK_THROWS_WITH(with("greedy_olderst"), mentions("did you mean 'greedy_oldest'"));
}

TEST_CASE("two_level, priority and longest_stalled choose as their names say") {
  // The result is the cycle in which warp 0 issues its last instruction.
  const auto last_issue = [](const std::string& text, Settings settings) {
    settings.emplace_back(kOneScheduler);
    return busy(text + "only warp 0\nNOP ; stall=100\nend", settings) - 100;
  };
  const std::string four = "warps 4\nNOP\nNOP\n";
  const std::string two_level = "sm.scheduler.policy=two_level", priority = "sm.scheduler.policy=priority";
  CHECK(last_issue(four, {two_level, "sm.scheduler.group_size=2"}) == 4);  // 0 1 0 1 0
  CHECK(last_issue(four, {two_level, "sm.scheduler.group_size=3"}) == 6);  // 0 1 2 0 1 2 0
  CHECK(last_issue(four, {priority, "sm.scheduler.priority_rule=block_order"}) == 2);
  CHECK(last_issue(four, {priority, "sm.scheduler.priority_rule=youngest"}) == 8);

  const std::string late = "warps 3\nonly warp 0\nNOP ; stall=4\nend\nonly warps 1-2\nNOP\nNOP\nNOP\nend\n";
  CHECK(last_issue(late, {"sm.scheduler.policy=round_robin"}) == 5);      // 0 1 2 1 2 0
  CHECK(last_issue(late, {"sm.scheduler.policy=longest_stalled"}) == 4);  // 0 1 2 1 0
}

TEST_CASE("latency_aware starts a load before other warps' arithmetic") {
  const std::string text =
      "warps 2\nonly warp 1\nNOP\nLDG.E R0, [R2.64]\nend\nonly warp 0\nNOP\nNOP\nNOP\nNOP\nend";
  CHECK(busy(text, {kOneScheduler, "sm.scheduler.policy=latency_aware"}) ==
        busy(text, {kOneScheduler, "sm.scheduler.policy=greedy_oldest"}) - 4);
}

TEST_CASE("priority lets the more urgent stream's warp go first") {
  const auto first_kernel = [](const std::string& priority) {
    const std::string work = repeat(50, "NOP ; stall=1");
    return run_all("kernel a\npriority " + priority + "\n" + work + "kernel b\nstream 1\n" + work,
                   {kOneScheduler, "sm.scheduler.policy=priority", "sm.scheduler.priority_rule=youngest"},
                   {.flush_caches = false})
               .kernels.at(0)
               .cycles -
           kStartAndEnd;
  };
  CHECK(first_kernel("-1") == 50);
  CHECK(first_kernel("0") == 100);
}

TEST_CASE("Divergent paths issue one after the other, with their masks") {
  const auto result =
      run("FADD R0, R8, R9 ; mask=0xff\nFADD R1, R8, R9 ; mask=0xffffff00\n@P0 FADD R2, R8, R9 ; guard=0x3");
  CHECK(result.cycles == kStartAndEnd + 3);
  CHECK(result.metrics.at("smsp__thread_inst_executed.sum") == 8 + 24 + 32);
  CHECK(result.metrics.at("smsp__thread_inst_executed_pred_on.sum") == 8 + 24 + 2);
}

TEST_CASE("A branch resolves after its stall, and a jump refills the buffer") {
  const auto result = run(repeat(4, "NOP ; stall=1\nBRA 0x0 ; stall=5"), {"sm.fetch.refill_latency=2"});
  CHECK(result.warp_cycles.at("branch_resolving") == 3 * 3);
  CHECK(result.warp_cycles.at("no_instruction") == 2 + 2 + 3 * 2);
  CHECK(result.cycles == kStartAndEnd + 4 * (1 + 5) + 3 * 3 + 4 * 2);
  CHECK(run(repeat(4, "NOP\nBRX R2 0x0")).warp_cycles.at("branch_resolving") == 3 * (3 + 30));
  CHECK(run("@P0 BRA 0x20\nNOP ; mask=0xff").warp_cycles.at("branch_resolving") == 4);
  CHECK(
      run("BSSY B0, 0x20\nBSYNC B0\nNOP", {"sm.convergence_latency=6"}).warp_cycles.at("branch_resolving") ==
      6);
}

TEST_CASE("A warp searches for its next path unless that is the other side of its latest branch") {
  const auto searching = [](const std::string& text) {
    return busy(text, {"sm.path_search_latency=30"}) - busy(text, {"sm.path_search_latency=0"});
  };
  CHECK(searching("@P0 BRA 0x20\nBSYNC B0 ; mask=0xffff\nBSYNC B0 ; mask=0xffff0000\nNOP") == 0);
  // The second branch displaces the other side of the first.
  CHECK(searching("@P0 BRA 0x40\n@P1 BRA 0x30 ; mask=0xffff\nBSYNC B0 ; mask=0xff\nBSYNC B0 ; mask=0xff00\n"
                  "BSYNC B0 ; mask=0xffff0000\nNOP") == 30);
}

TEST_CASE("A sub-core regroups the lanes of one warp at a time") {
  // The third warp waits for two others.
  const auto cycles = [](const std::string& text, const std::string& interval) {
    return busy("warps 3\n" + text, {kOneScheduler, interval});
  };
  const std::string diverges = "@P0 BRA 0x20\nNOP ; mask=0xff", indirect = "BRX R2 0x0\nNOP";
  CHECK(cycles(diverges, "sm.regroup_interval=50") - cycles(diverges, "sm.regroup_interval=20") == 2 * 30);
  CHECK(cycles(indirect, "sm.regroup_interval=50") == cycles(indirect, "sm.regroup_interval=20"));
  CHECK(cycles(indirect, "sm.indirect_branch_interval=50") -
            cycles(indirect, "sm.indirect_branch_interval=20") ==
        2 * 30);
}

TEST_CASE("Special registers and constants share one pipe") {
  const auto for_each_round = [](const std::string& other) {
    const auto cycles = [&](unsigned rounds) {
      return busy(
          "control written\n" + repeat(rounds, "S2R R0, SR_CTAID.X ; stall=1\n" + other + " ; stall=1"),
          {"sm.pipes.control.lanes=4"});
    };
    return (cycles(80) - cycles(40)) / 40;
  };
  CHECK(for_each_round("NOP") == 8);
  CHECK(for_each_round("LDC R1, c[0x0][0x0]") == 8 + 8);
  CHECK(for_each_round("S2R R1, SR_TID.X") == 8 + 1);
}

TEST_CASE("A barrier holds every warp until the last has come") {
  const std::string text = "warps 2\nonly warp 1\nNOP ; stall=15\nend\nBAR.SYNC 0x0 ; stall=5\nNOP";
  const auto result = run(text);
  CHECK(result.cycles == kStartAndEnd + 15 + 10 + 1);
  CHECK(result.warp_cycles.at("barrier") == (25 - 5) + (10 - 5));
  CHECK(busy("BAR.SYNC 0x0 ; stall=5 mask=0x1\nNOP") == 10 + 1);
  // Arrivals pass through one pipe, two cycles each.
  CHECK(busy("warps 4\nBAR.SYNC 0x0 ; stall=5\nNOP") == 3 * 2 + 10 + 1);
}

TEST_CASE("A barrier's release goes through shared memory, in order with the accesses") {
  const std::string barrier = "BAR.SYNC 0x0 ; stall=5\n";
  // The store has the banks from cycle 1 to 33.
  CHECK(busy("STS [R8], R0 ; address=128*lane stall=1\n" + barrier + "NOP") == 33 + 10 + 1);
  const std::string load = barrier + "LDS R0, [R8]\nFADD R1, R0, R0";
  CHECK(busy(load, {"sm.barrier_wavefronts=30"}) == 30 - 1 + 20 + 1);
}

TEST_CASE("Warps go round the sub-cores, and skip one after a block of whole rounds") {
  const auto first_warps = [](unsigned blocks, unsigned warps) {
    return busy("blocks " + std::to_string(blocks) + "\nwarps " + std::to_string(warps) +
                "\nNOP\nonly warp 0\n" + repeat(1000, "NOP ; stall=1") + "end") /
           1000;
  };
  CHECK(first_warps(4, 4) == 1);  // sub-cores 0, 1, 2 and 3
  CHECK(first_warps(4, 2) == 2);  // 0, 2, 0 and 2
  CHECK(first_warps(4, 3) == 1);  // 0, 3, 2 and 1
}

TEST_CASE("Barriers count only the warps that they name or that still run") {
  CHECK(busy("warps 2\nonly warp 0\nBAR.SYNC 0x0 ; stall=5\nend\nonly warp 1\nNOP ; stall=15\nNOP\nend") ==
        15 + 10);
  const auto named =
      run("warps 3\nonly warp 0\nBAR.SYNC 0x1, 0x40 ; stall=5\nend\nonly warp 1\nBAR.ARV 0x1, 0x40\nend\n"
          "only warp 2\nNOP ; stall=100\nend");
  CHECK(named.warp_cycles.at("barrier") == 2 + 10 - 5);
}

TEST_CASE("A barrier that cannot fill is a deadlock that names its warps") {
  CHECK_THROWS_WITH(run("kernel stuck\nwarps 2\nBAR.SYNC 0x3, 0x60 ; stall=5\nEXIT"),
                    mentions("deadlock in kernel stuck") &&
                        mentions("block 0 warp 1 waits at barrier 3, which 2 of 3 warps have reached") &&
                        mentions("typed.sass:4"));
}
