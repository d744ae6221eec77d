// `warpsim capture` and its library, on a mock driver whose GPU is the emulator.
#include "tests/capture/captured.hpp"

namespace warpsim::test {
namespace {
namespace fs = std::filesystem;

void check_replays_exactly(const Shell& shell, unsigned launches) {
  const ProcessResult result = shell.warpsim({"trace", "-o", "out.wst", "captured"});
  check_success(result);
  CHECK_THAT(result.output,
             mentions(fmt::format(": {} bit for bit, 0 within tolerance, 0 different", launches)));
}

}  // namespace

TEST_CASE("A capture follows pointers and variables, is private, and leaves the program's results alone") {
  const Shell shell;
  const ProcessResult result = capture_case(shell, "chain");
  check_success(result);
  CHECK(result.output == plain_output("chain"));
  CHECK(fs::status(shell.file("captured")).permissions() == fs::perms::owner_all);
  for (const fs::path& file : fs::directory_iterator(shell.file("captured")))
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(capture::read_journal(shell.file("captured")).launches.at(2).shape.cluster.x == 2);
  check_replays_exactly(shell, 4);
}

TEST_CASE("Launches are chosen by name, number, count and the profiler's calls") {
  const auto [options, numbers] = GENERATE(table<Words, Numbers>({
      {{"--kernel", "^s"}, {3, 4}},
      {{"--kernel", "2-3"}, {2, 3}},
      {{"--profile-from-start", "off"}, {2, 3, 4}},
      {{"--profile-from-start", "off", "--launch-skip", "1", "--launch-count", "1"}, {3}},
  }));
  const Shell shell;
  check_success(capture_case(shell, "chain", options));
  CHECK(captured_numbers(shell) == numbers);
}

TEST_CASE("Capturing ends where the program stops the profiler", "[threads]") {
  const Shell shell;
  check_success(capture_command(shell, {"env", "MOCK_STOPS_PROFILER=1", kMockProgram, "chain"}));
  CHECK(captured_numbers(shell) == Numbers{1, 2, 3});
}

TEST_CASE("A capture keeps the NVTX ranges of its launches") {
  const Shell shell;
  check_success(capture_command(shell, {"env", "MOCK_RANGE=prefill \xff", kMockProgram, "chain"}));
  const ProcessResult run = shell.warpsim({"run", shell.file("captured")});
  check_success(run);
  CHECK_THAT(run.output, mentions("By NVTX range:") && mentions("  prefill "));
}

TEST_CASE("Kernels of one name get their own code, however their modules are loaded") {
  const Shell shell;
  check_success(capture_case(shell, "namesakes", {"--no-reuse"}));
  check_replays_exactly(shell, 3);
}

TEST_CASE("A cache preference becomes the launch's carve-out") {
  const Shell shell;
  check_success(capture_case(shell, "cache_preferences"));
  std::vector<int> percents;
  for (const capture::Launch& launch : capture::read_journal(shell.file("captured")).launches)
    percents.push_back(launch.shape.carveout_percent);
  CHECK(percents == std::vector{0, 50, -1, 0, 100});
}

TEST_CASE("Launches from several threads are captured one at a time", "[threads]") {
  const Shell shell;
  check_success(capture_case(shell, "threads"));
  CHECK(captured_numbers(shell).size() == 20);
}

TEST_CASE("Only the pages that are reached are stored, and each once, unless all are asked for") {
  const auto bytes = [](const Words& options) {
    const Shell shell;
    check_success(capture_case(shell, "repeats", options));
    return static_cast<double>(fs::file_size(shell.file("captured/data")));
  };
  const double one = bytes({"--kernel", "1"});
  CHECK(one < capture::kPageBytes);
  CHECK(bytes({}) < 1.5 * one);
  CHECK(bytes({"--all-memory"}) > 1 << 20);
}

TEST_CASE("Memory is found however a kernel comes by its address") {
  const Shell shell;
  check_success(capture_case(shell, "disguised"));
  check_replays_exactly(shell, 1);
}

TEST_CASE("At the size limit, capturing stops and the program goes on") {
  const Shell shell;
  const ProcessResult result = capture_case(shell, "growing", {"--max-size", "100 KiB"});
  check_error(result, kBadInput, {"captured 3 launches", "size limit"});
  CHECK(result.output == plain_output("growing"));
  CHECK(fs::file_size(shell.file("captured/data")) <= 100 << 10);
  check_replays_exactly(shell, 3);
}

TEST_CASE("A program that is killed or fails keeps the launches that it finished") {
  const Shell killed, failing;
  check_error(capture_case(killed, "killed"), kProgramFailed, {"captured 4 launches", "signal 9"});
  check_error(killed.warpsim({"run", "captured"}), 0, {"later launches may be missing"});
  check_error(capture_case(failing, "failing"), kProgramFailed,
              {"launch 2, softplus, was not captured: no GPU takes this launch",
               "launch 3, fill_disguised, was not captured: it fails in the emulator"});
  CHECK(captured_numbers(failing) == Numbers{1});
  check_error(capture_case(Shell(), "failing", {"--all-memory"}), kProgramFailed,
              {"launch 2, softplus, was not captured: the driver refused it", "launch 3, fill_disguised",
               "illegal address"});
}

TEST_CASE("A second process's launches are reported") {
  const Shell shell;
  const ProcessResult result =
      capture_command(shell, {"sh", "-c", "$0 disguised && $0 repeats", kMockProgram});
  check_error(result, 0, {"captured 1 launch", "weigh, was not captured: it ran in a second process"});
}

TEST_CASE("A capture that gets nothing says why, and leaves no folder") {
  const Shell shell;
  check_error(capture_command(shell, {"true"}), kBadInput, {"never started a CUDA driver"});
  check_error(capture_command(shell, {"./absent"}), kBadInput, {"cannot run ./absent"});
  check_error(capture_case(shell, "disguised", {"--kernel", "gemm"}), kBadInput,
              {"no kernel that the options choose"});
  check_error(capture_case(shell, "disguised", {"--kernel", "("}), kBadInput, {"not a regular expression"});
  check_error(capture_case(shell, "disguised", {"--max-size", "much"}), kBadInput, {"much"});
  check_error(capture_command(shell, {"env", "MOCK_HAS_PROFILER=1", kMockProgram, "disguised"}), kBadInput,
              {"another profiler"});
  CHECK(!fs::exists(shell.file("captured")));
}

TEST_CASE("A folder with files in it is never captured into") {
  const Shell shell;
  fs::create_directory(shell.file("captured"));
  write_file(shell.file("captured/data"), "precious");
  check_error(capture_case(shell, "chain"), kBadInput, {"captured exists"});
  CHECK(read_file(shell.file("captured/data"), 100) == "precious");
}

}  // namespace warpsim::test
