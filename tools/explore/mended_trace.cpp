#include "tools/explore/mended_trace.hpp"

#include <array>
#include <bit>
#include <map>
#include <span>
#include <vector>

#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/trace/warp_cursor.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::explore {
namespace {

// Makes the lanes' addresses consecutive, in an aligned row that holds the address of one of the lanes. The
// first lane's offset in its row picks which, so accesses that walk down a tile's columns still cover the
// whole tile, as if it were transposed.
void pack(trace::Access& access, std::uint64_t bytes) {
  const unsigned first = std::countr_zero(access.lanes);
  const unsigned picked = access.addresses[first] / bytes % isa::kWarpSize;
  const std::uint64_t row = bytes * std::bit_ceil<unsigned>(std::popcount(access.lanes));
  std::uint64_t address = access.addresses[(access.lanes & bit(picked)) != 0 ? picked : first] / row * row;
  for (const unsigned lane : SetBits(access.lanes)) {
    access.addresses[lane] = address;
    address += bytes;
  }
}

class Mender {
 public:
  Mender(const trace::Kernel& kernel, const Sites& sites, trace::Space space)
      : space_(space), bytes_(kernel.code.size()) {
    const auto own = sites.find(trace::sass_hash(kernel));
    if (own == sites.end()) return;
    for (const std::uint32_t pc : own->second)
      bytes_[pc] = isa::usage(isa::parse_instruction(kernel.code[pc].sass)).access_bytes;
  }

  // The warps take turns, which bounds the memory that a long block takes.
  void copy_block(const trace::LaunchTrace& steps, std::uint32_t number, unsigned warps,
                  trace::BlockRecorder block) {
    constexpr unsigned kStepsInTurn = 256;
    cursors_.resize(warps);
    for (unsigned warp = 0; warp < warps; ++warp) cursors_[warp].open(steps, number, warp);
    for (std::uint64_t running = bit(warps) - 1; running != 0;) {
      for (const unsigned warp : SetBits(running)) {
        unsigned step = 0;
        for (; step < kStepsInTurn && cursors_[warp].advance(); ++step)
          copy_step(cursors_[warp], block.warp(warp));
        if (step < kStepsInTurn) running &= ~bit(warp);
      }
      block.flush_if_large();
      throw_if_interrupted();
    }
    block.finish();
  }

 private:
  void copy_step(trace::WarpCursor& from, trace::WarpRecorder& to) {
    from.read(detail_);
    if (const auto argument = from.argument()) to.argument(*argument);
    for (const trace::Box& box : from.boxes()) to.box(box);
    for (const trace::SyncEvent& event : from.sync_events()) {
      if (event.is_signal()) {
        to.signal(event.space, event.address);
      } else {
        to.wait(event.space, event.address, event.count);
      }
    }
    for (unsigned i = 0; i < detail_.access_count; ++i) {
      const trace::AccessView& view = detail_.access_slots[i];
      trace::Access& access = accesses_[i];
      access.space = view.space;
      access.lanes = view.shape->lanes;
      for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) access.addresses[lane] = view.address(lane);
      if (access.space == space_ && access.lanes != 0 && bytes_[from.pc()] != 0)
        pack(access, bytes_[from.pc()]);
    }
    to.step(from.pc(), from.active(), detail_.executed, std::span(accesses_).first(detail_.access_count));
  }

  trace::Space space_;
  std::vector<unsigned> bytes_;  // of a lane, by PC; 0 where nothing changes
  std::vector<trace::WarpCursor> cursors_;
  trace::StepDetail detail_;
  std::array<trace::Access, trace::kMaxAccesses> accesses_{};
};

}  // namespace

void write_mended(const trace::TraceReader& trace, const Sites& sites, trace::Space space,
                  const std::filesystem::path& file) {
  trace::TraceWriter writer(file, trace.target());
  for (const trace::Kernel& kernel : trace.kernels()) writer.add_kernel(kernel);
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> mended;  // commands, by pattern and place
  for (std::size_t number = 0; number < trace.commands().size(); ++number) {
    const trace::Command& command = trace.commands()[number];
    writer.add_command(command);
    if (command.kind != trace::CommandKind::Launch) continue;
    if (const trace::Pattern& pattern = command.launch.pattern; pattern.hash != 0) {
      const auto [earlier, is_new] = mended.try_emplace({pattern.hash, pattern.placement()}, number);
      if (!is_new) {
        writer.finish_as(earlier->second, writer.index().commands[earlier->second].launch.pattern);
        continue;
      }
    }
    const auto steps = trace.open_launch(number);
    Mender mender(trace.kernels()[command.launch.kernel], sites, space);
    for (std::uint32_t block = 0; block < command.launch.grid.count(); ++block)
      mender.copy_block(*steps, block, command.launch.warps_per_block(), writer.begin_block(block));
  }
  writer.finish();
}

}  // namespace warpsim::explore
