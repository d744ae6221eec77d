// What programs see of time.
#include <array>

#include "frontend/tracing/host_overlap.hpp"
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("a program's timers show simulated times", "[threads]") {
  const std::string name = GENERATE("spins", "steered_work", "overlapping_streams", "host_clocks",
                                    "host_beside_kernels", "queries", "host_memory", "dependent_launches");
  INFO(name);
  check_success(Shell().trace({program("timers.cu"), name}));
}

TEST_CASE("an allocator may read a clock while it holds its lock") {
  // A sanitizer has such an allocator, and allows no other.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  const Shell shell;
  const std::string allocator = shell.file("allocator.so");
  check_success(run_process({"c++", "-shared", "-fPIC", "-o", allocator, source("timed_allocator.cpp")}));
  check_success(shell.trace({"sh", "-c", R"(LD_PRELOAD="$LD_PRELOAD $0" exec timeout 100 "$@")", allocator,
                             program("timers.cu"), "host_clocks", "spins"}));
#endif
}

TEST_CASE("host code that runs beside the GPU shortens the wait") {
  tracing::HostOverlap overlap([](std::uint32_t command) { return 10.0 * (command + 1); });
  // Two kernels of 10 s follow each other. The host works for 3 s before the second, and for 4 s after it.
  overlap.submit({}, {.timeline = 0, .own = 100});
  overlap.submit({}, {.timeline = 0, .own = 103});
  overlap.wait(std::array{1U}, 107, 21);
  CHECK(overlap.added_seconds() == 21 - 7);
  // After 15 s more of its own, a third is long over.
  overlap.submit({}, {.timeline = 21, .own = 107});
  overlap.wait(std::array{2U}, 122, 31);
  CHECK(overlap.added_seconds() == 21 - 7);
}

TEST_CASE("a launch that runs again for its clocks takes effect once") {
  const ProcessResult result = Shell().trace({program("timers.cu"), "effects_happen_once"});
  check_success(result);
  CHECK(result.output == "took a while\ntook a while\n");
}

TEST_CASE("what a program prints of its times depends on the GPU, and on no other option") {
  const auto printed = [](Words arguments) {
    arguments.insert(arguments.begin(), "run");
    arguments.insert(arguments.end(), {"--", program("timers.cu"), "print_times"});
    const ProcessResult result = Shell().warpsim(arguments);
    check_success(result);
    return result.output.substr(0, result.output.find("loads"));
  };
  const std::string usual = printed({"--threads", "1"});
  CHECK(printed({"--threads", "3", "--kernel", "2"}) == usual);
  CHECK(printed({"--cache-control", "none", "--kernel", "1"}) == usual);
  CHECK(printed({"--set", "l2.latency=200"}) != usual);
}

TEST_CASE("a program's own timeline has the results of a replay with warm caches") {
  const Shell shell;
  const auto table = [&](const Words& subject) {
    Words arguments{"run", "--cache-control", "none", "--csv", "out.csv"};
    arguments.insert(arguments.end(), subject.begin(), subject.end());
    check_success(shell.warpsim(arguments));
    return read_file(shell.file("out.csv"), 1 << 20);
  };
  const Words command{program("timers.cu"), "print_times", "dependent_launches"};
  check_success(shell.trace(command));
  CHECK(table({"--", command[0], command[1], command[2]}) == table({shell.trace_file()}));
}
