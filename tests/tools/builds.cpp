// The ways in which users build and name their programs.
#include <algorithm>

#include "sim/trace/reader.hpp"
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;
namespace fs = std::filesystem;

namespace {

void check_prints(const ProcessResult& result, const std::string& text) {
  check_success(result);
  CHECK_THAT(result.output, mentions(text));
}

}  // namespace

TEST_CASE("code for another GPU runs as the driver would run it") {
  const Shell shell;
  const std::string for_ampere = program("managed.cu", {"-arch=sm_80"});
  check_prints(shell.trace({for_ampere}, {"--gpu", "a100"}), "sum 1030 from compute_80 on sm_80");
  check_prints(shell.trace({for_ampere}, {"--gpu", "rtx4090"}), "sum 1030 from compute_80 on sm_80");
  check_prints(shell.trace({for_ampere}, {"--gpu", "h100"}), "sum 1030 from compute_80 on sm_90");
  check_error(shell.trace({program("faults.cu"), "launch"}, {"--gpu", "a100"}), kBadInput,
              {"append(int*, int)", "it has: sm_90", "-arch=sm_80"});
}

TEST_CASE("separately compiled code runs, and is linked again for another GPU") {
  const std::string separate =
      program("managed.cu", {"-rdc=true", "-DSEPARATE", "-arch=sm_80", source("scaled.cu")});
  check_prints(Shell().trace({separate}, {"--gpu", "a100"}), "sum 1030 from compute_80 on sm_80");
  check_prints(Shell().trace({separate}, {"--gpu", "h100"}), "sum 1030 from compute_80 on sm_90");
}

TEST_CASE("the static runtime is replaced, in a program and in a library that one loads later") {
  check_prints(Shell().trace({program("managed.cu", {"-cudart=static"})}), "sum 1030");
  const std::string library = program("managed.cu", {"-cudart=static", "-shared", "-Xcompiler=-fPIC"});
  check_prints(
      Shell().trace({"python3", "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).main(0, None)", library}),
      "sum 1030");
}

TEST_CASE("a program built with CUDA 12 gets that version's calls") {
  check_success(Shell().trace({program("cuda12.cu", {"-lcudart12"})}));
}

TEST_CASE("each process of a parallel job gets a GPU, a trace and a report") {
  const Shell shell;
  const Words job{"sh", "-c", R"(PMI_RANK=3 "$0" launch & PMI_RANK=1 "$0" launch launch; wait)",
                  program("faults.cu")};
  const auto with_job = [&](Words command) {
    command.emplace_back("--");
    command.insert(command.end(), job.begin(), job.end());
    return shell.warpsim(command);
  };
  check_success(shell.trace(job));
  CHECK(gpu_work(shell.file("out.1.wst")).size() == 2 * gpu_work(shell.file("out.3.wst")).size());

  const ProcessResult result = with_job({"run", "--csv", "out.csv"});
  check_prints(result, "Process 3 (");
  CHECK(result.output.find("Process 1 (") < result.output.find("Process 3 ("));
  CHECK(fs::file_size(shell.file("out.1.csv")) > fs::file_size(shell.file("out.3.csv")));
  check_error(with_job({"explain"}), kBadInput, {"2 processes", "warpsim trace"});
}

TEST_CASE("a debug build runs, and knows its virtual architecture") {
  check_prints(Shell().trace({program("managed.cu", {"-G", "-gencode=arch=compute_86,code=sm_90"})}),
               "sum 1030 from compute_86 on sm_90");
}

TEST_CASE("a source goes to a trace and a report, whatever its path holds") {
  const Shell shell;
  const fs::path folder = shell.file("it's a \"dir\", $(touch ran) `touch ran`");
  const fs::path file = folder / "a \"b\"; c.cu";
  const fs::path trace = folder / "x 'y'.wst";
  fs::create_directory(folder);
  fs::copy_file(source("managed.cu"), file);
  fs::copy_file(source("scaled.cu"), folder / "scaled.cu");

  check_prints(shell.warpsim({"trace", "-o", trace, file, "--", "10"}), "sum 1165");
  CHECK_FALSE(fs::exists(shell.file("ran")));
  std::string traced_name = file;
  std::ranges::replace(traced_name, '"', '_');
  CHECK(std::ranges::count(trace::TraceReader(trace).kernels().at(0).files, traced_name) == 1);
  check_prints(shell.warpsim({"run", trace}), "accumulate(int const*)");
}

TEST_CASE("run compiles with the user's flags, traces and reports", "[threads]") {
  const Shell shell;
  const ProcessResult result = shell.warpsim({"run", "--gpu", "rtx4090", "--nvcc-flags=-O0 -Dfactor=scale",
                                              "--json", "out.json", source("managed.cu")});
  check_prints(result, "sum 1030 from compute_89 on sm_89");
  CHECK_THAT(read_file(shell.file("out.json"), 1 << 20), mentions("smsp__inst_executed.sum"));
}

TEST_CASE("a wrapper script may start the program") {
  const Shell shell;
  check_success(shell.trace({"sh", "-c", R"(cd / && "$0" && "$0" launch launch)", program("faults.cu")}));
  CHECK(gpu_work(shell.trace_file()).size() == 4);
}

TEST_CASE("a launch after main, and a forked child's exit, leave the trace whole") {
  const Shell shell;
  check_success(shell.trace({program("faults.cu"), "launch", "fork", "launch_at_exit"}));
  CHECK(gpu_work(shell.trace_file()).size() == 4);
}

TEST_CASE("host sources are built with the .cu files, and the report starts on a line of its own") {
  const Shell shell;
  write_file(shell.file("main.cpp"), R"(#include <cstdio>
void launch();
int main() { launch(), std::printf("done"); })");
  write_file(shell.file("kernel.cu"), "__global__ void idle() {}\nvoid launch() { idle<<<1, 1>>>(); }\n");
  check_prints(shell.warpsim({"run", "main.cpp", "kernel.cu"}), "done\nCold caches");
}
