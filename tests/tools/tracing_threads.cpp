// Blocks that are traced side by side give what they give one after another.
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("results and traces are the same on any number of threads, even with data races", "[threads]") {
  const Words command{program("blocks.cu"), "in_place", "last_writer", "float_sums", "late_reader",
                      "own_writes",         "own_flag", "talker",      "timer"};
  const Shell shell;
  const ProcessResult alone = shell.trace(command, {"--threads", "1"});
  check_success(alone);
  const std::string trace = read_file(shell.trace_file(), 1 << 30);
  for (const char* threads : {"2", "7"}) {
    CHECK(shell.trace(command, {"--threads", threads}).output == alone.output);
    CHECK((read_file(shell.trace_file(), 1 << 30) == trace));
  }
}

TEST_CASE("the first block to fault is named, on any number of threads", "[threads]") {
  check_error(Shell().trace({program("blocks.cu"), "overrun"}, {"--threads", "7"}), kProgramFailed,
              {"block (1235,0,0), thread (0,0,0)", "out-of-bounds"});
}
