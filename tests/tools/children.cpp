// Dynamic parallelism and conditional nodes of graphs.
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("the device runtime and conditional nodes answer as on a GPU") {
  std::string expected = read_file(source("children.h200.txt"), 1 << 16);
  // The GPU left out the fills whose rows are narrower than a word. These follow the manual.
  const std::string unfilled = " 6 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 8";
  expected.replace(expected.find(unfilled), unfilled.size(),
                   " 6 0 0 0 1a 0 1a 0 2b2b 2b2b 0 2b2b 2b2b 0 0 0 8");
  const ProcessResult result = Shell().trace({program("children.cu", {"-rdc=true", "-cudart=static"})});
  check_success(result);
  CHECK(result.output.substr(0, expected.size()) == expected);
}

TEST_CASE("a report says which launch started which, and a launch keeps its children") {
  const Shell shell;
  const auto check_tree = [](const ProcessResult& result) {
    check_success(result);
    CHECK_THAT(result.output, mentions("Launch 2: two_generations"));
    CHECK_THAT(result.output, mentions("include 3 launches from the device"));
    CHECK_THAT(result.output, mentions("    append"));
  };
  // Nothing asks for relocatable code.
  const std::string built = program("descendants.cu");
  check_tree(shell.warpsim({"run", "--", built, "tree"}));
  check_success(shell.trace({built, "tree"}));
  check_tree(shell.warpsim({"run", "--cache-control", "none", shell.trace_file()}));
  check_tree(shell.warpsim({"run", "--kernel", "2", shell.trace_file()}));
}

TEST_CASE("a parent's clock shows what a launch takes, and its child gets that reading") {
  check_success(Shell().trace({program("descendants.cu"), "clock"}));
}

TEST_CASE("what goes wrong with children is named") {
  const auto run = [](const std::string& name) { return Shell().trace({program("descendants.cu"), name}); };
  check_error(run("await"), kBadInput, {"await_child", "once their parent has ended"});
  check_error(run("large"), kBadInput, {"set_flag", "cannot be launched"});
  check_error(run("graph"), kBadInput, {"launch_graph", "cudaGraphLaunch on the device"});
  check_error(run("stray"), kProgramFailed, {"set_flag", "out-of-bounds"});
  check_error(run("fill"), kProgramFailed, {"cudaMemsetAsync", "1048576 bytes"});
}
