// `measure` and `validate` on a script, with the mock driver's program in place of Python and a script in
// place of ncu.
#include "tests/capture/captured.hpp"

namespace warpsim::test {
namespace {
namespace fs = std::filesystem;

constexpr const char* kWarpsim = WARPSIM_BINARY_DIR "/bin/warpsim";

// It reports the launches of `mock_program namesakes`, and for the empty kernel only the first matters.
constexpr const char* kNcu = R"script(#!/bin/sh
[ "$1" = --version ] && { echo "Version 2025.3.1.0 (build 1)"; exit; }
while [ "$1" != --log-file ]; do shift; done
echo '"ID","Kernel Name","Block Size","Grid Size","device__attribute_display_name","gpc__cycles_elapsed.max","smsp__inst_executed.sum"' >"$2"
for id in 0 1 2; do echo "\"$id\",\"weigh\",\"(64, 1, 1)\",\"(4, 1, 1)\",\"NVIDIA H200\",\"12345\",\"1000\"" >>"$2"; done
)script";

}  // namespace

TEST_CASE("A script is captured and measured together, and validated from its capture") {
  const Shell shell;
  const std::string python =
      "#!/bin/sh\nexport MOCK_STARTS_PROFILER=1\nexec '" + kMockProgram + "' $(cat \"$1\")\n";
  for (const auto& [name, text] : {std::pair<std::string, std::string>{"ncu", kNcu},
                                   {"python3", python},
                                   {"nvidia-smi", "#!/bin/sh\necho 580.1\n"}}) {
    write_file(shell.file(name), text);
    fs::permissions(shell.file(name), fs::perms::owner_all);
  }
  const auto warpsim = [&](const char* command) {
    return run_process(
        {kWarpsim, command, "--gpu", "h200", "--work", "work", "model.py"},
        {.environment = {{"PATH", fmt::format("{}:{}", shell.file("").string(), std::getenv("PATH"))},
                         {"LD_LIBRARY_PATH", kMockFolder}},
         .directory = shell.file(""),
         .capture_output = true,
         .capture_errors = true});
  };

  write_file(shell.file("model.py"), "namesakes");
  check_success(warpsim("measure"));
  CHECK(fs::exists(shell.file("measured/h200/frameworks/model.json")));
  const ProcessResult validated = warpsim("validate");
  CHECK_THAT(validated.output, mentions("warp instructions: 1000 measured"));
  CHECK_THAT(validated.output, mentions("frameworks: the mean error of"));

  write_file(shell.file("model.py"), "chain");
  check_error(warpsim("measure"), kBadInput, {"other kernels under ncu"});
  CHECK(capture::read_journal(shell.file("captures/h200/model")).launches.size() == 3);
  fs::remove_all(shell.file("captures"));
  check_error(warpsim("validate"), kBadInput, {"there is no capture captures/h200/model"});
}

}  // namespace warpsim::test
