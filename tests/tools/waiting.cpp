// Work that waits for memory which is written later.
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("a kernel can wait for the host or for another stream", "[threads]") {
  check_success(Shell().warpsim({"run", "--", program("waiting.cu"), "host_sets_flag", "stream_sets_flag",
                                 "thread_sets_flag", "kernels_take_turns", "host_takes_turns", "timed_gate",
                                 "stream_values"}));
}

TEST_CASE("a kernel that waited is traced after what it waited for, the same on every run") {
  const Shell shell;
  const auto traced = [&] {
    check_success(shell.trace({program("waiting.cu"), "stream_sets_flag", "host_sets_flag"}));
    return read_file(shell.trace_file(), 1 << 20);
  };
  const bool is_same = traced() == traced();  // NOLINT(misc-redundant-expression)
  CHECK(is_same);
  // Two fills, the second stream's two launches, and then the first stream's.
  const std::vector<trace::Command> work = gpu_work(shell.trace_file());
  CHECK(work.at(4).stream + 1 == work.at(3).stream);
  CHECK(work.at(4).after.size() == 1);
  CHECK(work.at(4).is_held);
}
