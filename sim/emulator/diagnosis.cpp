#include "sim/emulator/diagnosis.hpp"

#include <algorithm>

#include "sim/emulator/grid.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim::emulator {
namespace {

template <class Matches>
const Warp* find_warp(const ResidentBlocks& blocks, Matches matches) {
  for (const auto& block : blocks) {
    for (const Warp& warp : block->warps) {
      if (warp.flow.alive != 0 && matches(warp)) return &warp;
    }
  }
  return nullptr;
}

[[noreturn]] void report_running_warp(const ResidentBlocks& blocks, std::string_view cause) {
  const Warp* warp = find_warp(blocks, [](const Warp& each) {
    return each.flow.active != 0 && each.block_barrier == Warp::kNoBarrier;
  });
  if (warp == nullptr) warp = find_warp(blocks, [](const Warp&) { return true; });
  const unsigned lane = first_lane(warp->flow.active != 0 ? warp->flow.active : warp->flow.alive);
  report_fault(*warp, warp->flow.pc_of(lane), lane, cause);
}

template <class T>
u64 add_to_digest(u64 digest, const T* values, std::size_t count) {
  return checksum({reinterpret_cast<const char*>(values), count * sizeof(T)}, digest);
}

u64 digest_of(const ResidentBlocks& blocks) {
  u64 digest = 0;
  for (const auto& block : blocks) {
    for (const Warp& warp : block->warps) {
      if (warp.flow.alive == 0) continue;
      std::vector<u32> words{warp.flow.pc, warp.flow.active, static_cast<u32>(warp.block_barrier)};
      for (const unsigned lane : SetBits(warp.flow.alive)) words.push_back(warp.flow.pc_of(lane));
      words.insert(words.end(), warp.predicates.begin(), warp.predicates.end());
      words.insert(words.end(), warp.uniforms.begin(), warp.uniforms.end());
      digest = add_to_digest(digest, words.data(), words.size());
      digest = add_to_digest(digest, warp.registers.data(), warp.registers.size());
    }
  }
  return digest;
}

}  // namespace

void report_fault(const Warp& warp, u32 pc, unsigned lane, std::string_view cause) {
  const trace::Kernel& kernel = warp.grid->code->kernel;
  const trace::Dim3 size = warp.grid->launch.block, block = warp.block->position;
  const unsigned thread = warp.index * kWarpSize + lane;
  throw ProgramError("kernel {}, block ({},{},{}), thread ({},{},{}): {}, in {}", printable(kernel.name),
                     block.x, block.y, block.z, thread % size.x, thread / size.x % size.y,
                     thread / size.x / size.y, cause,
                     describe_instruction(kernel, std::min<u32>(pc, kernel.code.size() - 1)));
}

void report_deadlock(const ResidentBlocks& blocks) {
  if (const Warp* warp = find_warp(blocks, [](const Warp& each) { return each.flow.polling() != 0; })) {
    const unsigned lane = first_lane(warp->flow.polling());
    const bool more =
        warp->grid->started_blocks < warp->grid->launch.grid.count() && warp->grid->code->blocks_interact;
    report_fault(*warp, warp->flow.pc_of(lane), lane,
                 fmt::format("deadlock: it spins on memory that no running thread will change{}",
                             more ? " (some blocks cannot start until others end)" : ""));
  }
  if (const Warp* warp = find_warp(blocks, [](const Warp& each) { return each.flow.synchronising() != 0; })) {
    const unsigned lane = first_lane(warp->flow.synchronising());
    report_fault(*warp, warp->flow.pc_of(lane), lane,
                 fmt::format("deadlock: not all lanes of the mask {:#010x} reach a warp synchronisation",
                             warp->flow.awaited_by(lane)));
  }
  const Warp& warp =
      *find_warp(blocks, [](const Warp& each) { return each.block_barrier != Warp::kNoBarrier; });
  const BlockBarrier& barrier = warp.block->barriers[warp.block_barrier];
  report_fault(warp, warp.flow.pc - 1, first_lane(warp.flow.active),
               fmt::format("deadlock: barrier {} never fills, as only {} of {} warps reach it",
                           warp.block_barrier, barrier.arrived_warps, warp.block->expected_warps(barrier)));
}

void report_endless_loop(const ResidentBlocks& blocks) {
  report_running_warp(blocks, "deadlock: it spins in a loop that can never end");
}

void report_runaway(const ResidentBlocks& blocks, u64 instructions) {
  report_running_warp(
      blocks, fmt::format("no warp has ended in {} warp instructions, so the kernel is taken to be endless",
                          instructions));
}

bool RepetitionDetector::repeats(const ResidentBlocks& blocks, u64 instructions) {
  // A digest reads every warp's registers, so it waits until it is cheap beside the work done.
  constexpr u64 kInstructionsForEachWarp = 4096;
  instructions_ += instructions;
  if (instructions_ < kInstructionsForEachWarp * blocks.size() * blocks.front()->warps.size()) return false;
  instructions_ = 0;
  const u64 digest = digest_of(blocks);
  if (digests_ != 0 && digest == remembered_) return true;
  if (std::has_single_bit(++digests_)) remembered_ = digest;
  return false;
}

}  // namespace warpsim::emulator
