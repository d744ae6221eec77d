// Launches side by side, and Ctrl-C.
#include <atomic>
#include <csignal>
#include <latch>
#include <nlohmann/json.hpp>

#include "sim/gpu/launch_pool.hpp"
#include "sim/support/process.hpp"
#include "tests/convert/folder.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("Launches share the threads by their work, and one alone gets all that it can use") {
  std::latch both_running(2);
  std::atomic<unsigned> shared = 0, alone = 0, small = 0;
  const auto meet = [&](unsigned threads) {
    shared += threads;
    both_running.arrive_and_wait();
  };
  gpu::LaunchPool pool(8);
  pool.add({{3, 1, meet}, {3, 1, meet}});
  pool.wait();
  pool.add({{1, 9, [&](unsigned threads) { alone = threads; }}});
  pool.wait();
  pool.add({{1, 0.1, [&](unsigned threads) { small = threads; }}});
  pool.wait();
  CHECK(shared == 8);
  CHECK(alone == 8);
  CHECK(small == 1);
}

TEST_CASE("Launches side by side give the results of one thread, and its errors", "[threads]") {
  std::string text;
  for (unsigned i = 1; i <= 9; ++i)
    text += "kernel k\nblocks 4\n" + repeat(40 * (10 - i), "LDG.E R0, [R2.64]\nFADD R1, R0, R0");
  CHECK(run_all(text, {}, {.threads = 5}) == run_all(text));
  CHECK_THROWS_WITH(run_all(text + "kernel stuck\nLDG.E R0, [R2.64] ; until=1\n" + text, {}, {.threads = 5}),
                    mentions("deadlock in kernel stuck"));
}

TEST_CASE_METHOD(Folder, "Ctrl-C keeps the launches that had finished, and nothing half made") {
  // The second launch makes a hundred million trips to DRAM.
  put("typed",
      "kernel quick\nEXIT\nkernel slow\nblocks 64\n" +
          repeat(50000,
                 "LDG.E R0, [R2.64] ; address=4096*lane + 131072*i + 8000000000*block\nFADD R1, R0, R0"));
  trace::TraceReader(path("typed")).save(path("two.wst"));
  const std::string warpsim = WARPSIM_BINARY_DIR "/bin/warpsim";
  const auto interrupt = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"timeout", "--preserve-status", "-s", "INT", "2", warpsim, "run",
                                     "two.wst", "--json", "out.json"});
    const ProcessResult result =
        run_process(options, {.directory = directory.path(), .capture_output = true, .capture_errors = true});
    CHECK(result.status == 128 + SIGINT);
    return result.output + result.errors;
  };
  for (const char* caches : {"all", "none"}) {
    CHECK_THAT(interrupt({"--cache-control", caches}), mentions("Launch 1: quick"));
    const auto json = nlohmann::json::parse(get("out.json"));
    CHECK(json.at("interrupted") == true);
    REQUIRE(json.at("kernels").size() == 1);
    CHECK(json["kernels"][0]["metrics"]["smsp__inst_executed.sum"] == 1);
  }
  put("out.json", "earlier");
  CHECK_THAT(interrupt({"--kernel", "slow"}), mentions("before any kernel had finished"));
  CHECK(get("out.json") == "earlier");
}
