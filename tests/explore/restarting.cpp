// Sweeps that meet an earlier one: in the folder, or in Slurm's queue.
#include "frontend/tracing/tracer.hpp"
#include "tests/command/user.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

/// Stand-ins for Slurm's commands. A job is the file `queue` of the cluster that it went to, and waits for
/// the reason in the file `reason`; without one, its task runs when squeue is asked.
struct MockCluster : User {
  MockCluster() {
    const std::string start = R"sh(#!/bin/bash
cluster=local
for word; do case $word in --clusters=*) cluster=${word#*=};; esac; done
)sh";
    const auto command = [&](const std::string& name, const std::string& body) {
      write(name, start + body);
      std::filesystem::permissions(file(name), std::filesystem::perms::owner_all);
    };
    command("sbatch", R"sh(while [[ $1 == -* ]]; do shift; done
printf '%q ' "$@" >$cluster.queue
echo "$WARPSIM_GUARDIAN" >>submitted
[ $cluster = local ] && echo 7 || echo "7;$cluster")sh");
    command("squeue", R"sh([ $cluster = local ] || echo "CLUSTER: $cluster"
[ -e $cluster.queue ] && [ -z "$SQUEUE_PARTITION" ] || exit 0
[ -e reason ] && { echo "7_0 PENDING $(cat reason)"; exit; }
SLURM_ARRAY_TASK_ID=0 bash -c "sh $(cat $cluster.queue)" >&2
rm $cluster.queue
echo "7_0 COMPLETING None")sh");
    command("scancel", "rm $cluster.queue");
  }

  ProcessResult sweep(const std::string& more, const std::string& trace = "stream.sass") const {
    return shell("PATH=$PWD:$PATH SQUEUE_PARTITION=other $WARPSIM sweep " + trace +
                 " --gpu small.yaml --slurm " + more);
  }
};

}  // namespace

TEST_CASE_METHOD(MockCluster, "A sweep finds its job array on the cluster that it went to") {
  write("reason", "JobHeldUser");
  CHECK_THAT(sweep("--no-wait --sbatch-flags=--clusters=far").errors,
             mentions("job array 7 with") && mentions("--clusters=far`"));
  CHECK_THAT(sweep("--no-wait").errors,
             mentions("has not ended") && mentions("is holding the job array (JobHeldUser)"));
  std::filesystem::remove(file("reason"));
  check_success(sweep(""));
  // Once, and without the mark by which an interrupted warpsim would kill it.
  CHECK(read("submitted") == "\n");
}

TEST_CASE_METHOD(MockCluster, "A job array that can never start is cancelled, with its reason") {
  const std::string reason = GENERATE("PartitionTimeLimit", "QOSMaxWallDurationPerJobLimit");
  write("reason", reason);
  check_error(sweep(""), kBadInput, {"can never start (" + reason + ")", "no result"});
  CHECK(!names().contains("local.queue"));
  write("reason", "QOSMaxJobsPerUserLimit");
  check_success(sweep("--no-wait"));
  CHECK_THAT(sweep("--no-wait").errors, mentions("has not ended"));
}

TEST_CASE_METHOD(MockCluster,
                 "A trace that is replaced while its job waits gives no result for the old one") {
  check_success(warpsim({"convert", "stream.sass", "--to", "warpsim", "-o", "t.wst"}));
  check_success(sweep("--no-wait", "t.wst"));
  check_success(
      shell("mv t.wst old.wst; echo NOP >n.sass; $WARPSIM convert n.sass --to warpsim -o t.wst; ./squeue; "
            "mv old.wst t.wst"));
  check_error(ask({"sweep", "t.wst", "--merge"}), kBadInput, {"t.wst changed while it was in use"});
}

TEST_CASE_METHOD(User, "A second sweep in a folder waits for the first") {
  const ProcessResult result = shell(R"sh(
      mkdir out && exec 9>out/running.lock && flock 9
      $WARPSIM sweep stream.sass --gpu small.yaml -o out 2>log 9>&- &
      until grep -qs 'Another sweep' log || ! kill -0 $!; do sleep 0.005; done
      echo NOP >stream.sass
      $WARPSIM sweep stream.sass --gpu small.yaml -o out --merge 9>&-
      exec 9>&-
      wait $!)sh");
  check_success(result);
  CHECK_THAT(result.errors, mentions("no result yet"));
  CHECK(json("out/sweep.json")["points"][0]["cycles"] == 23);
}

#ifdef WARPSIM_CAN_TRACE
TEST_CASE_METHOD(User, "A program's result is used again only for the same trace") {
  write("sized.cu", R"(#include <cstdio>
#include <cstdlib>
namespace { __global__ void nothing() {} }
int main() {
  int blocks = 0, l2 = 1 << 20;
  if (fscanf(fopen("input", "r"), "%d", &blocks) != 1) return 1;
  if (getenv("BY_L2")) cudaDeviceGetAttribute(&l2, cudaDevAttrL2CacheSize, 0);
  nothing<<<blocks, l2 >> 15>>>();
})");
  write("wrapper", "echo run >>runs; exec \"$@\"");
  tracing::compile({file("sized.cu")}, 90, {}, file("sized"));
  const auto sweep = [&](const std::string& variables, const std::string& options = "") {
    return shell(variables + " $WARPSIM sweep --gpu small.yaml --set l2.size=1MiB,2MiB " + options +
                 " -- sh wrapper ./sized")
        .errors;
  };
  const auto second = [&] { return json("warpsim-sweep/sweep.json")["points"][1]["kernels"][0]; };

  write("input", "3");
  CHECK_THAT(sweep(""), mentions("0 finished earlier"));
  CHECK(read("runs") == "run\n");
  write("input", "5");
  CHECK_THAT(sweep(""), mentions("0 finished earlier"));
  CHECK(second()["grid"][0] == 5);
  write("input", " 3\n");
  CHECK_THAT(sweep("OTHER=1"), mentions("2 finished earlier"));
  CHECK(second()["grid"][0] == 3);
  CHECK_THAT(sweep("BY_L2=1"), mentions("1 finished earlier"));
  CHECK(second()["block"][0] == 64);

  const std::string runs = read("runs");
  CHECK(sweep("", "--merge").empty());
  CHECK(second()["block"][0] == 64);
  CHECK(read("runs") == runs);
  write("input", "none");
  CHECK_THAT(sweep(""), mentions("exited with status 1"));
  CHECK_THAT(sweep("", "--merge"), mentions("exited with status 1"));
}
#endif
