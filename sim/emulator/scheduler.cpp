#include "sim/emulator/scheduler.hpp"

#include <algorithm>
#include <memory>

#include "sim/emulator/block.hpp"
#include "sim/emulator/diagnosis.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

// In warp instructions. Short turns share a work queue out evenly; long ones keep the host's caches warm.
constexpr u32 kShortTurn = 256;
constexpr u32 kLongTurn = 4096;

class Scheduler {
 public:
  Scheduler(Grid& grid, unsigned resident_blocks, u64 patience, trace::TraceWriter* writer)
      : grid_(grid),
        writer_(writer),
        seats_(std::max(resident_blocks, 1U)),
        patience_(patience),
        turn_(grid.code->blocks_interact ? kShortTurn : kLongTurn) {}

  u64 run() {
    const u64 together = grid_.code->blocks_interact ? std::min<u64>(seats_, grid_.launch.grid.count()) : 1;
    while (blocks_.size() < together) {
      blocks_.push_back(make_block());
      start(*blocks_.back(), blocks_.size() - 1);
    }
    while (!blocks_.empty()) {
      const u64 before = instructions_;
      had_effects_ = false;
      for (const auto& block : blocks_) run_block(*block);
      std::erase_if(blocks_, [](const auto& block) { return block->live_warps == 0; });
      if (instructions_ == before) report_deadlock(blocks_);
      check_progress(instructions_ - before);
    }
    return instructions_;
  }

 private:
  std::unique_ptr<Block> make_block() {
    auto block = std::make_unique<Block>();
    block->shared.resize(round_up(grid_.shared_bytes + 1, kReservedSharedBytes));
    block->warps.resize(divide_up(grid_.launch.block.count(), kWarpSize));
    for (unsigned index = 0; index < block->warps.size(); ++index) {
      Warp& warp = block->warps[index];
      warp.registers.resize(grid_.code->registers);
      warp.predicates[isa::kPT] = warp.predicates[kFirstUniformPredicate + isa::kPT] = kAllLanes;
      warp.grid = &grid_;
      warp.block = block.get();
      warp.index = index;
    }
    return block;
  }

  void start(Block& block, unsigned seat) {
    const trace::Dim3 size = grid_.launch.grid;
    block.number = grid_.started_blocks++;
    block.position = {static_cast<u32>(block.number % size.x),
                      static_cast<u32>(block.number / size.x % size.y),
                      static_cast<u32>(block.number / size.x / size.y)};
    block.seat = seat;
    block.live_warps = block.warps.size();
    block.barriers = {};
    block.locations = {};
    if (writer_ != nullptr) block.recorder.emplace(writer_->begin_block(block.number));
    for (Warp& warp : block.warps) {
      const u64 threads = grid_.launch.block.count() - u64{warp.index} * kWarpSize;
      warp.flow.start(threads >= kWarpSize ? kAllLanes : bit(threads) - 1);
      warp.recorder = block.recorder ? &block.recorder->warp(warp.index) : nullptr;
      warp.clock = grid_.clock;
    }
  }

  void run_block(Block& block) {
    const u64 before = instructions_;
    for (Warp& warp : block.warps) {
      if (warp.flow.alive == 0 || warp.block_barrier != Warp::kNoBarrier) continue;
      if (warp.flow.active != 0 || warp.flow.resume()) run_turn(warp);
      if (warp.flow.alive == 0) retire(warp);
    }
    if (block.live_warps != 0) {
      if (block.recorder && instructions_ != before) block.recorder->flush_if_large();
      return;
    }
    if (block.recorder) block.recorder->finish();
    if (grid_.started_blocks < grid_.launch.grid.count())
      start(block, grid_.code->blocks_interact ? block.seat : grid_.started_blocks % seats_);
  }

  void run_turn(Warp& warp) {
    const Operation* const operations = grid_.code->operations.data();
    trace::WarpRecorder* const recorder = warp.recorder;
    Convergence& flow = warp.flow;
    const u64 effects = warp.effects;
    u64 steps = 0;
    u32 pc = 0;
    try {
      for (warp.turn_left = turn_; warp.turn_left != 0 && (flow.active != 0 || flow.resume());) {
        pc = flow.pc;
        const Operation& op = operations[pc];
        ++steps;
        if ((op.sync.loop | warp.polling.loop) != 0 && !follow_polling(warp, op)) continue;
        const LaneMask active = flow.active;
        const LaneMask lanes = active & warp.test(op.guard) & warp.test(op.second_guard);
        --warp.turn_left;
        warp.clock += kCyclesPerInstruction;
        flow.pc = pc + 1;
        grid_.access_count = 0;
        if (lanes != 0) op.run(warp, op, lanes);
        if (recorder != nullptr)
          recorder->step(pc, active, lanes, {grid_.accesses.data(), grid_.access_count});
      }
    } catch (const Fault& fault) {
      report_fault(warp, pc, fault.lane, fault.what());
    }
    instructions_ += steps;
    had_effects_ |= warp.effects != effects;
  }

  void retire(Warp& warp) {
    Block& block = *warp.block;
    warp.polling.loop = 0;
    if (warp.recorder != nullptr) warp.recorder->unmark();
    --block.live_warps;
    for (unsigned barrier = 0; barrier < kBlockBarriers; ++barrier) block.release_if_full(barrier);
    grid_.clock = std::max(grid_.clock, warp.clock);
    instructions_at_last_exit_ = instructions_;
    had_effects_ = true;
  }

  void check_progress(u64 round_instructions) {
    if (instructions_ - instructions_at_last_exit_ > patience_) report_runaway(blocks_, patience_);
    if (had_effects_) {
      repetition_ = {};
    } else if (repetition_.repeats(blocks_, round_instructions)) {
      // The hardware too takes the turn from lanes that keep it for long, so try that before giving up.
      if (++forced_yields_ > 2 * kWarpSize || !yield_everywhere()) report_endless_loop(blocks_);
      repetition_ = {};
      return;
    }
    if (had_effects_) forced_yields_ = 0;
  }

  bool yield_everywhere() {
    bool any = false;
    for (const auto& block : blocks_) {
      for (Warp& warp : block->warps) {
        if (warp.flow.active == 0 || warp.flow.active == warp.flow.alive) continue;
        warp.flow.yield();
        any = true;
      }
    }
    return any;
  }

  Grid& grid_;
  trace::TraceWriter* writer_;
  unsigned seats_;
  u64 patience_;
  u32 turn_;
  ResidentBlocks blocks_;

  u64 instructions_ = 0, instructions_at_last_exit_ = 0;
  bool had_effects_ = false;  // in this round
  RepetitionDetector repetition_;
  unsigned forced_yields_ = 0;
};

}  // namespace

u64 run_grid(Grid& grid, unsigned resident_blocks, u64 patience, trace::TraceWriter* writer) {
  return Scheduler(grid, resident_blocks, patience, writer).run();
}

}  // namespace warpsim::emulator
