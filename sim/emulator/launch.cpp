#include "sim/emulator/launch.hpp"

#include <algorithm>
#include <optional>

#include "sim/emulator/batches.hpp"
#include "sim/emulator/checkpoint.hpp"
#include "sim/emulator/races.hpp"
#include "sim/support/error.hpp"

namespace warpsim::emulator {
namespace {

std::string describe_side(const Grid& grid, const Race::Side& side) {
  const trace::Dim3 block = grid.launch.grid.position(grid.launch.block_of(side.cluster, 0));
  return fmt::format("{} ({},{},{}) {} with {}",
                     grid.launch.cluster.count() == 1 ? "block" : "the cluster of block", block.x, block.y,
                     block.z, side.writes ? "writes" : "reads",
                     describe_instruction(grid.code->kernel, side.pc));
}

class LaunchRunner {
 public:
  LaunchRunner(Grid& grid, unsigned threads, trace::TraceWriter* writer, KernelHistory& history)
      : grid_(grid),
        start_(grid),
        threads_(threads),
        writer_(writer),
        history_(history),
        checkpoint_(*grid.memory, *grid.system) {}

  /// Nothing if the blocks turn out to see each other. The launch is then undone.
  std::optional<u64> run() {
    const std::string race = history_.race;
    try {
      return run_unseen();
    } catch (const MustTakeTurns&) {
      history_.race = race;
      undo();
      return std::nullopt;
    }
  }

 private:
  u64 run_unseen() {
    try {
      if (const std::optional<u64> instructions = run_block_by_block()) return *instructions;
    } catch (const ProgramError& fault) {
      return retry_in_step(fault);
    }
    return run_in_step();
  }

  void undo() {
    checkpoint_.roll_back();
    grid_ = start_;
    grid_.memory->touched_pages.clear();
    if (writer_ != nullptr) writer_->restart_launch();
  }

  /// Nothing if the blocks race. The launch is then undone.
  std::optional<u64> run_block_by_block() {
    for (std::optional<Race> race;;) {
      RaceDetector detector(history_.rewritten, race);
      grid_.races = &detector;
      try {
        return run_grid(grid_, threads_, writer_);
      } catch (const MustRunAgain&) {
        undo();
      }
      // To name both sides of a kernel's first race takes one more run up to it.
      if (race) note(describe(*detector.race()));
      race = detector.race();
      if (race && !history_.race.empty()) return std::nullopt;
    }
  }

  u64 run_in_step() {
    grid_.pace = Pace::InStep;
    return run_grid(grid_, threads_, writer_);
  }

  /// A block may have failed for want of what a later one writes.
  u64 retry_in_step(const ProgramError& fault) {
    const std::map<u32, std::string> stray_loads = grid_.stray_loads;
    undo();
    grid_.patience /= 8;  // an endless kernel has kept the user waiting long enough
    try {
      const u64 instructions = run_in_step();
      note(fmt::format("one after another, they fail ({})", fault.what()));
      return instructions;
    } catch (const ProgramError&) {
      grid_.stray_loads = stray_loads;
      throw fault;
    }
  }

  std::string describe(const Race& race) const {
    const std::string later = describe_side(grid_, race.later);
    return fmt::format("{} what {}", later,
                       race.earlier ? describe_side(grid_, *race.earlier) : "another uses");
  }

  void note(const std::string& cause) {
    if (!history_.race.empty()) return;
    history_.race = fmt::format(
        "Its blocks race: {}. They were traced in step, but a GPU may order them otherwise.", cause);
  }

  Grid& grid_;
  const Grid start_;
  unsigned threads_;
  trace::TraceWriter* writer_;
  KernelHistory& history_;
  Checkpoint checkpoint_;
};

}  // namespace

u64 run_launch(Grid& grid, unsigned threads, trace::TraceWriter* writer, KernelHistory& history) {
  grid.memory->touched_pages.clear();
  // Libraries' kernels hold atomics that most launches never reach, so blocks take turns only once they must.
  if (std::min<u64>(grid.resident_clusters, grid.launch.clusters().count()) > 1) {
    if (const std::optional<u64> instructions = LaunchRunner(grid, threads, writer, history).run())
      return *instructions;
  }
  if (grid.code->blocks_interact) grid.pace = Pace::ByTurns;
  return run_grid(grid, threads, writer);
}

}  // namespace warpsim::emulator
