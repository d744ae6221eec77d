// Hopper's features in the runtime, in faults and in the trace. validation/differential/hopper/ checks their
// values.
#include "sim/support/demangle.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/reader.hpp"
#include "sim/trace/warp_cursor.hpp"
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

void check_hopper_case(const std::string& name, int status, const Words& words) {
  INFO(name);
  check_error(Shell().trace({program("hopper.cu"), name}), status, words);
}

struct Notes {
  std::vector<trace::Box> boxes;
  std::vector<trace::SyncEvent> events;
};

Notes notes_of(const trace::LaunchTrace& launch, unsigned block) {
  Notes notes;
  trace::WarpCursor cursor;
  trace::StepDetail detail;
  for (cursor.open(launch, block, 0); cursor.advance(); cursor.read(detail)) {
    notes.boxes.insert(notes.boxes.end(), cursor.boxes().begin(), cursor.boxes().end());
    notes.events.insert(notes.events.end(), cursor.sync_events().begin(), cursor.sync_events().end());
  }
  return notes;
}

}  // namespace

TEST_CASE("clusters and tensor maps follow CUDA's rules") {
  check_success(Shell().trace({program("hopper.cu"), "queries", "launches", "tensor_maps"}));
  check_hopper_case("odd_grid", kBadInput, {"in_pairs", "clusters of 2 x 1 x 1", "grid of 3 x 1 x 1"});
  check_hopper_case("interleaved", kBadInput, {"interleaved"});
  check_hopper_case("block_size", kBadInput, {"sized(int*)", "__block_size__"});
}

TEST_CASE("tensor maps have the bytes and the errors that NVIDIA's driver gave") {
  const std::string stem = WARPSIM_SOURCE_DIR "/validation/differential/hopper/tensor_maps";
  const Shell shell;
  const ProcessResult result = shell.warpsim({"trace", "-o", shell.trace_file(), stem + ".cu"});
  check_success(result);
  const std::string recording = read_file(stem + ".txt", 1 << 20);
  const auto ours = split(result.output, "\n"), recorded = split(recording, "\n");
  REQUIRE(recorded.size() == 400);
  REQUIRE(ours.size() >= recorded.size());
  for (std::size_t i = 0; i < recorded.size(); ++i) CHECK(std::string(ours[i]) == std::string(recorded[i]));
}

TEST_CASE("a warp stays whole behind a lane that waits at an mbarrier") {
  check_success(Shell().trace({program("hopper.cu"), "lone_waiter"}));
}

TEST_CASE("a tensor copy is traced as its bytes inside the tensor, and a signal in each block") {
  const Shell shell;
  check_success(shell.trace({program("hopper.cu"), "load"}));
  const trace::TraceReader trace(shell.trace_file());
  CHECK(trace.commands().back().launch.cluster == trace::Dim3{2});
  const auto launch = trace.open_launch(trace.commands().size() - 1);
  const Notes sender = notes_of(*launch, 0), receiver = notes_of(*launch, 1);

  // Of 8 rows from -3 and 32 columns from 40, in 64 columns of 4 bytes.
  REQUIRE(sender.boxes.size() == 1);
  CHECK(sender.boxes[0].address % 256 == 160);
  CHECK(sender.boxes[0].row_bytes == 96);
  CHECK(sender.boxes[0].extents[0] == trace::Box::Extent{5, 256});

  constexpr std::uint64_t kBarrier = 1024 + 8 * 32 * 4;
  const trace::SyncEvent signal{trace::Space::Shared, kBarrier}, wait{trace::Space::Shared, kBarrier, 2};
  const trace::SyncEvent remote{trace::Space::Shared, trace::remote_address(1, kBarrier)};
  CHECK(sender.events == std::vector{signal, signal, remote, wait});
  CHECK(receiver.events == std::vector{signal, wait});
}

TEST_CASE("faults of tensor copies are named") {
  check_hopper_case("no_map", kProgramFailed, {"not a valid tensor map", "UTMALDG"});
  check_hopper_case("short_tensor", kProgramFailed, {"out-of-bounds", "allocation of 512 bytes"});
  check_hopper_case("odd_box", kProgramFailed, {"misaligned box"});
  check_hopper_case("odd_tile", kProgramFailed, {"misaligned tile"});
  check_hopper_case("too_many_bytes", kProgramFailed, {"deadlock", "mbarrier"});
}

TEST_CASE("faults of clusters and warpgroups are named") {
  check_hopper_case("no_such_rank", kProgramFailed, {"block (1,0,0)", "rank 2", "last rank is 1"});
  check_hopper_case("exited_block", kProgramFailed, {"rank 0", "has exited"});
  check_hopper_case("different_barriers", kProgramFailed, {"deadlock", "barrier 1"});
  check_hopper_case("three_warps", kProgramFailed, {"only 3 of the 4 warps", "HGMMA"});
  check_hopper_case("far_matrix", kProgramFailed, {"out-of-bounds matrix"});
  check_hopper_case("greedy", kProgramFailed, {"setmaxnreg asks for 240"});
}

TEST_CASE("a symbol as long as CUTLASS's keeps its name") {
  CHECK(demangle("_ZN7cutlass13device_kernelI" + std::string(2000, 'i') + "EEvv") ==
        "cutlass::device_kernel<...>(...)");
}
