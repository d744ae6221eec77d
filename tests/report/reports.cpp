#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/report/limiter.hpp"
#include "sim/report/remedies.hpp"
#include "sim/report/report.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

std::string limiter(const std::string& text, const Settings& settings = {}) {
  return report::limiter(run(text, settings), round_config(settings));
}

std::string advice(const std::string& text, const Settings& settings = {}) {
  return fmt::format("{}", fmt::join(report::advice(run(text, settings), round_config(settings)), " "));
}

std::string text_of(const metrics::RunResult& result, const Settings& settings = {}) {
  return report::text(result, round_config(settings), {.replay_seconds = 1});
}

}  // namespace

TEST_CASE("The limiter names what holds a kernel back") {
  const std::string loads = repeat(64, "LDG.E R0, [R2.64] ; address=4*thread+4096*i");
  CHECK_THAT(limiter("warps 32\n" + loads, {"dram.channel_width=8"}), mentions("DRAM bandwidth"));
  CHECK_THAT(limiter(loads), mentions("latency") && mentions("waiting for global or local memory"));
  CHECK_THAT(limiter("warps 32\n" + repeat(64, "DADD R0, R2, R4")), mentions("the FP64 pipe"));
  CHECK_THAT(limiter("warps 32\n" + repeat(64, "LDS R0, [R2] ; address=128*lane")),
             mentions("shared memory bandwidth"));
  CHECK_THAT(limiter("blocks 100\nNOP", {"launch.blocks_per_cycle=0.1"}),
             mentions("rate at which blocks start"));
  CHECK_THAT(limiter("NOP", {"launch.overhead=1000"}), mentions("fixed cost"));
}

TEST_CASE("A grid that leaves SMs empty does not hide what saturates the others") {
  const std::string conflicts = "warps 32\n" + repeat(64, "LDS R0, [R2] ; address=128*lane");
  CHECK_THAT(limiter(conflicts, {"sm.count=8"}),
             mentions("shared memory bandwidth") && mentions("in the SMs that have a block"));
  CHECK_THAT(advice(conflicts, {"sm.count=8"}),
             mentions("Bank conflicts are 97%") && mentions("uses 1 of 8 SMs"));
  CHECK_THAT(advice("blocks 9\n" + conflicts, {"sm.count=8"}), mentions("9 blocks load the SMs unevenly"));
  CHECK_THAT(advice("blocks 8\n" + conflicts, {"sm.count=8"}), !mentions("SMs"));
}

TEST_CASE("The advice names the flaws that bear on the limit, and no others") {
  const std::string scattered = repeat(64, "LDG.E R0, [R2.64] ; address=1024*lane");
  CHECK_THAT(advice("warps 32\n" + scattered), mentions("32.0 sectors per request, where 4.0 would do"));
  CHECK_THAT(advice("warps 32\n" + repeat(64, "LDG.E R0, [R2.64] ; address=4*lane + 4")),
             !mentions("Uncoalesced"));
  CHECK_THAT(advice("warps 32\nLDG.E R8, [R6.64] ; address=1024*lane\n" + repeat(200, "DADD R0, R2, R4")),
             mentions("Use float") && !mentions("Uncoalesced"));
  CHECK_THAT(
      advice(repeat(64, "@P0 BRA 0x20 ; guard=0x1\nFADD R0, R0, R0 ; mask=0xe\nFADD R0, R0, R0 ; mask=0xe")),
      mentions("64 of 64 branches diverge"));
  CHECK_THAT(
      advice("blocks 8\n" + repeat(8, "LDG.E R0, [R2.64] ; address=4*thread + 4096*i\nFADD R1, R0, R0"),
             {"sm.max_blocks=2"}),
      mentions("bound by block slots to 3.1%"));
  CHECK_THAT(advice("warps 8\n" + repeat(32, "ATOMS.ADD R0, [R2], R3 ; address=0")),
             mentions("shared-memory atomics"));
}

TEST_CASE("Atomics on one address are named, and spread ones are not") {
  const Settings gpu{"l2.slices=8", "l2.float_atomic_interval=3"};
  const std::string add = "RED.E.ADD.F32 [R2.64], R0 ; address=";
  CHECK_THAT(limiter("warps 8\n" + repeat(16, add + "0"), gpu),
             mentions("atomics that queue at one L2 slice"));
  CHECK_THAT(limiter("warps 8\n" + repeat(16, add + "4*thread + 1024*i"), gpu), !mentions("atomics"));
}

TEST_CASE("The headline gives a resource the percentage that its row has") {
  const Settings gpu{"sm.count=2", "launch.overhead=1000", "dram.channel_width=8"};
  const std::pair<std::string, std::string> cases[] = {
      {"LDG.E R0, [R2.64] ; address=4*thread+4096*i", "DRAM bandwidth"},
      {"DADD R0, R2, R4", "FP64"},
      {"LDS R0, [R2] ; address=128*lane", "L1, shared bandwidth"}};
  for (const auto& [instruction, row] : cases) {
    const std::string text = text_of(run_all("warps 32\n" + repeat(128, instruction), gpu), gpu);
    const std::size_t at = text.find(", at ") + 5;
    CHECK_THAT(text,
               mentions(fmt::format("  {:<22}{:>14}  ", row, text.substr(at, text.find('%', at) + 1 - at))));
  }
}

TEST_CASE("Operations count the lanes whose guard held, and a multiply-add as two") {
  const auto result = run_all(R"(FFMA R0, R1, R2, R3
@P0 FADD R0, R1, R2 ; guard=0xff
HFMA2 R4, R5, R6, R7
HFMA2 R4, -RZ, RZ, 0, 0
DFMA R8, R10, R12, R14
HMMA.16816.F32 R16, R40, R44, R16
IMMA.16832.S8.S8 R20, R40, R44, R20
IMMA.16864.S4.S4 R24, R40, R44, R24
)");
  const auto json = nlohmann::json::parse(report::json(result, round_config(), {}));
  CHECK(json["kernels"][0]["operations"] == nlohmann::json{{"fp32", 64 + 8},
                                                           {"fp16", 128},
                                                           {"fp64", 64},
                                                           {"mma_float", 2 * 16 * 8 * 16},
                                                           {"mma_integer", 2 * 16 * 8 * (32 + 64)}});
  // 64,000 operations in 4,022 ns.
  CHECK_THAT(text_of(run_all(repeat(1000, "FFMA R0, R0, R1, R1"))), mentions("15.91 GFLOP/s"));
}

TEST_CASE("A branch diverges when its lanes part, and EXIT is no branch") {
  const auto kernel = run_all(R"(warps 2
@P0 BRA 0x10 ; guard=0
@P0 BRA 0x30 ; guard=0xffff
NOP ; mask=0xffff0000
BRA 0x50 ; mask=0xffff0000
NOP ; mask=0xffff
BRX R2 -0x60
NOP ; mask=0x1
@P0 EXIT ; guard=0xf
EXIT ; mask=0xfffffff0
)",
                              {}, {.profile_code = true})
                          .kernels.at(0);
  CHECK(kernel.metrics.at("smsp__sass_branch_targets.sum") == 8);
  CHECK(kernel.metrics.at("smsp__sass_branch_targets_threads_divergent.sum") == 4);
  CHECK(kernel.metrics.at("smsp__sass_branch_targets_threads_divergent.avg") == 1);
  CHECK(kernel.metrics.at("smsp__sass_average_branch_targets_threads_uniform.pct") == 50);
  CHECK(kernel.instructions.at(1).divergent_branches == 2);
  CHECK(kernel.instructions.at(5).divergent_branches == 2);
}

TEST_CASE("Reports state the cache mode, and warm times only where there are some") {
  auto result = run_all("kernel a\nNOP\nkernel a\nNOP\nkernel b\nNOP");
  const auto json = [&] { return nlohmann::json::parse(report::json(result, round_config(), {})); };
  result.flushed_caches = false;
  CHECK(text_of(result).starts_with("Warm caches"));
  CHECK(json()["cache_control"] == "none");
  result.flushed_caches = true;
  CHECK(text_of(result).starts_with("Cold caches"));
  CHECK(json()["cache_control"] == "all");
  CHECK_THAT(text_of(result), !mentions("Warm"));
  CHECK_THAT(report::csv(result) + json().dump(), !mentions("warm_seconds"));

  result.kernels[0].warm_seconds = 1e-6;
  result.kernels[1].warm_seconds = 2e-6;
  CHECK_THAT(text_of(result), mentions("46 ns      3.00 us         2") &&
                                  mentions("23 ns            -         1") &&
                                  mentions("Warm time                    2.00 us"));
  CHECK(json()["kernels"][1]["warm_seconds"] == 2e-6);
  CHECK_FALSE(json()["kernels"][2].contains("warm_seconds"));
  CHECK_THAT(report::csv(result), mentions(",warm_seconds\n") && mentions(",2e-06\n"));
  CHECK(report::csv(result).ends_with(",\n"));
}

TEST_CASE("Metrics have Nsight Compute's definitions") {
  // Each of the four warps issues 10 times in its 42 cycles.
  const metrics::Metrics metrics =
      run("warps 4\n" + repeat(10, "FFMA R0, R0, R1, R1"), {"sm.count=2"}).metrics;
  CHECK(metrics.at("sm__cycles_active.avg") == 21);
  CHECK(metrics.at("sm__inst_executed.avg.per_cycle_active") == Approx(40.0 / 42));
  CHECK(metrics.at("smsp__issue_active.avg.pct_of_peak_sustained_active") == Approx(1000.0 / 42));
  CHECK(metrics.at("sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active") == Approx(1000.0 / 42));
  CHECK(metrics.at("sm__warps_active.avg.pct_of_peak_sustained_active") == Approx(6.25));
  CHECK(metrics.at("smsp__average_warps_issue_stalled_wait_per_issue_active.ratio") == 3);
  CHECK(metrics.at("gpu__time_duration.sum") == Approx(62));
  CHECK_FALSE(metrics.contains("l1tex__t_sector_hit_rate.pct"));
}

TEST_CASE("JSON has the fixed keys, and only its host part changes") {
  const auto result = run_all("kernel first\nblocks 3\nwarps 2\nNOP\nkernel second\nNOP");
  auto json = nlohmann::json::parse(report::json(result, round_config(), {0.5, 0.25, 2}));
  CHECK(json["format_version"] == 1);
  CHECK(json["gpu"] == "round");
  CHECK(json["config"]["l2.size"] == 1 << 20);
  CHECK(json["kernels"][0]["grid"] == nlohmann::json{3, 1, 1});
  CHECK(json["kernels"][0]["block"] == nlohmann::json{64, 1, 1});
  CHECK(json["kernels"][0]["metrics"]["smsp__inst_executed.sum"].dump() == "6");
  CHECK(json["kernels"][0]["counters"]["instructions"] == 6);
  CHECK(json["kernels"][0]["counters"].size() == metrics::kCounters.size() + metrics::kPipeGroupNames.size());
  CHECK(json["kernels"][1]["name"] == "second");
  CHECK(json["kernels"][1]["cycles"] == kStartAndEnd + 1);
  CHECK(json["host"]["replay_seconds"] == 0.25);
  auto again = nlohmann::json::parse(report::json(result, round_config(), {}));
  again["host"] = json["host"];
  CHECK(again == json);
}

TEST_CASE("The report of many launches opens with where the time goes") {
  std::string launches = "kernel long\n" + repeat(1000, "FFMA R0, R0, R1, R1");
  for (int i = 0; i < 40; ++i) launches += "kernel short\nNOP\n";
  const std::string text = report::text(run_all(launches), round_config(), {.replay_seconds = 1});
  // 4,022 cycles against 40 times 23.
  CHECK(text.substr(text.find("\n\n") + 2).starts_with("Where the time goes:"));
  CHECK_THAT(
      text,
      mentions(
          "81.4%      4.02 us         1       #1  long\n    18.6%       920 ns        40       #2  short"));
  CHECK_THAT(text, mentions("Launch 2: short") && !mentions("Launch 3: short"));
}

TEST_CASE("A kernel's name stays text") {
  const auto result = run_all("kernel =cmd(\"a,b\")\x1b[2J\xff\nNOP");
  CHECK_THAT(report::csv(result), mentions("\n1,\"'=cmd(\"\"a,b\"\")"));
  CHECK_THAT(report::text(result, round_config(), {.replay_seconds = 1}),
             mentions("Launch 1: =cmd(\"a,b\")?[2J"));
  CHECK(nlohmann::json::accept(report::json(result, round_config(), {})));
}
