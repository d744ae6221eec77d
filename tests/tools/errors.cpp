// Every failure gets a clear message and its exit status, and costs nothing that was there before.
#include <iterator>

#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;
namespace fs = std::filesystem;

namespace {

/// Runs `command` as it is, then behind a script that hides its exit status.
void check_failure(Words command, int status, const Words& words) {
  const Shell shell;
  write_file(shell.trace_file(), "earlier");
  check_error(shell.trace(command), status, words);
  command.insert(command.begin(), {"sh", "-c", R"("$@"; true)", "wrapper"});
  check_error(shell.trace(command), status, words);

  CHECK(read_file(shell.trace_file(), 100) == "earlier");
  CHECK(std::distance(fs::directory_iterator(shell.file("")), {}) == 1);
}

/// A good launch comes first, so that a trace could have been passed off as whole.
void check_case(const std::string& name, int status, const Words& words) {
  INFO(name);
  check_failure({program("faults.cu"), "launch", name}, status, words);
}

}  // namespace

TEST_CASE("a program that cannot be built or started is bad input") {
  const Shell shell;
  check_error(shell.trace({"./missing"}), kBadInput, {"./missing", "No such file"});
  check_error(shell.warpsim({"run", "missing.cu"}), kBadInput, {"missing.cu", "no such file"});
  write_file(shell.file("broken.cu"), "int main() { return undeclared; }\n");
  check_error(shell.warpsim({"run", "broken.cu"}), kBadInput,
              {"broken.cu(1)", "undeclared", "cannot compile"});
}

TEST_CASE("a trace that cannot be written is refused before the program runs") {
  const Shell shell;
  check_error(shell.warpsim({"trace", "-o", "nowhere/out.wst", "--", "touch", "ran"}), kBadInput,
              {"nowhere/out.wst"});
  CHECK_FALSE(fs::exists(shell.file("ran")));
}

TEST_CASE("kernels that would run unseen are refused") {
  const Shell shell;
  check_success(
      run_process({"strip", "-o", shell.file("stripped"), program("managed.cu", {"-cudart=static"})}));
  check_failure({shell.file("stripped")}, kBadInput,
                {"stripped has the static CUDA runtime", "-cudart shared", "CMAKE_CUDA_RUNTIME_LIBRARY"});
  check_case("driver", kBadInput, {"cuGreenCtxDestroy", "not supported"});
}

TEST_CASE("what is not supported is refused by name") {
  check_case("call", kBadInput, {"cudaDestroyExternalMemory"});
  check_case("trigger", kBadInput, {"profile(", "PMTRIG"});
}

TEST_CASE("a run that launched no kernel is not a success") {
  check_failure({program("faults.cu")}, kBadInput, {"launched no kernel"});
  check_failure({program("faults.cu"), "launch_nothing"}, kBadInput, {"launched no kernel"});
}

TEST_CASE("a program's own failure is reported") {
  check_case("exit", kProgramFailed, {"exited with status 7"});
  check_case("exit_from_callback", kProgramFailed, {"exited with status 8"});
  check_case("quick_exit", kProgramFailed, {"_exit"});
  check_case("crash", kProgramFailed, {});
  check_error(Shell().trace({program("faults.cu"), "crash"}), kProgramFailed, {"signal 9"});
}

TEST_CASE("a kernel's fault names kernel, block, thread and line") {
  check_case("overrun", kProgramFailed, {"overrun(int*)", "block", "thread", "STG", "faults.cu:"});
  check_case("misalign", kProgramFailed, {"misalign(int*)", "misaligned"});
  check_case("assert", kProgramFailed, {"insist(int*)", "*value == 42"});
  check_case("use_after_free", kProgramFailed, {"offset 0 in an allocation of 400 bytes that was freed"});
}

TEST_CASE("a load that a GPU would serve gets one warning") {
  const ProcessResult result = Shell().trace({program("faults.cu"), "over_read"});
  check_error(result, 0,
              {"warning: kernel peek(int*)", "offset 16 in an allocation of 4 bytes", "faults.cu:"});
  CHECK(result.errors.find("warning") == result.errors.rfind("warning"));
}

TEST_CASE("memory that the host refuses stops the run, rather than pass for a full GPU") {
  check_case("exhaust_host", kBadInput, {"this machine refused the 1073741824 bytes"});
}

TEST_CASE("a deadlock ends with an error") {
  check_case("barrier", kProgramFailed, {"half_a_barrier()", "barrier"});
  check_case("spin", kProgramFailed, {"spin(", "faults.cu:"});
}

TEST_CASE("a kernel that cannot fit an SM is an error, unless the program deals with it") {
  check_case("too_large", kBadInput, {"append(int*, int)", "does not fit an SM", "1048576 bytes"});
  const std::string faults = program("faults.cu");
  check_error(Shell().trace({faults, "launch_wide"}, {"--set", "sm.max_warps=16"}), kBadInput,
              {"sm.max_warps"});
  check_error(Shell().trace({faults, "launch", "too_large_noticed", "exit"}), kBadInput,
              {"does not fit", "status 7"});
  check_error(Shell().trace({faults, "too_large_noticed", "launch"}), 0, {"warning", "does not fit"});
}

TEST_CASE("a trace is refused if it is cut off, or its kernel cannot fit the GPU") {
  const Shell shell;
  check_success(shell.trace({program("faults.cu"), "launch_wide"}));
  check_error(shell.warpsim({"run", "--set", "sm.max_warps=16", "out.wst"}), kBadInput, {"cannot fit an SM"});
  fs::resize_file(shell.trace_file(), fs::file_size(shell.trace_file()) - 20);
  check_error(shell.warpsim({"run", "out.wst"}), kBadInput, {"out.wst", "cut off"});
}
