#include <nlohmann/json.hpp>

#include "sim/report/limiter.hpp"
#include "sim/report/report.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

std::string limiter(const std::string& text, const Settings& settings = {}) {
  return report::limiter(run(text, settings), round_config(settings));
}

}  // namespace

TEST_CASE("The limiter names what holds a kernel back") {
  const std::string loads = repeat(64, "LDG.E R0, [R2.64] ; address=4*thread+4096*i");
  CHECK_THAT(limiter("warps 32\n" + loads, {"dram.channel_width=8"}), mentions("DRAM bandwidth"));
  CHECK_THAT(limiter(loads), mentions("latency") && mentions("waiting for global or local memory"));
  CHECK_THAT(limiter(loads, {"sm.count=8"}), mentions("uses 1 of 8 SMs"));
  CHECK_THAT(limiter("warps 32\n" + repeat(64, "DADD R0, R2, R4")), mentions("the FP64 pipe"));
  CHECK_THAT(limiter("warps 32\n" + repeat(64, "LDS R0, [R2] ; address=128*lane")),
             mentions("shared memory bandwidth"));
  CHECK_THAT(limiter("blocks 100\nNOP", {"launch.blocks_per_cycle=0.1"}),
             mentions("rate at which blocks start"));
  CHECK_THAT(limiter("NOP", {"launch.overhead=1000"}), mentions("fixed cost"));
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
  CHECK(text.starts_with("Where the time goes:"));
  CHECK_THAT(
      text,
      mentions(
          "81.4%      4.02 us         1       #1  long\n    18.6%      0.92 us        40       #2  short"));
  CHECK_THAT(text, mentions("Launch 2: short") && !mentions("Launch 3: short"));
}

TEST_CASE("A kernel's name stays text") {
  const auto result = run_all("kernel =cmd(\"a,b\")\x1b[2J\xff\nNOP");
  CHECK_THAT(report::csv(result), mentions("\n1,\"'=cmd(\"\"a,b\"\")"));
  CHECK_THAT(report::text(result, round_config(), {.replay_seconds = 1}),
             mentions("Launch 1: =cmd(\"a,b\")?[2J"));
  CHECK(nlohmann::json::accept(report::json(result, round_config(), {})));
}
