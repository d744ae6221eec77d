// From the spill to a warpsim trace.
#include <algorithm>
#include <array>

#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"
#include "sim/trace/accel_sim/kernel_file.hpp"
#include "sim/trace/usual_access.hpp"

namespace warpsim::trace::accel_sim {
namespace {

// The file has one warp after another, but replay needs little memory only if they are recorded by turns.
constexpr unsigned kStepsInTurn = 256;

struct SiteFacts {
  std::uint32_t pc;
  bool has_addresses, accesses, copies;
  std::optional<Space> space;
  LaneMask address_lanes;
  unsigned bytes;
};

class BlockWriter {
 public:
  explicit BlockWriter(KernelFile& file) : file_(file) {
    for (std::uint32_t number = 0; number < file.pcs.size(); ++number) {
      const Site& site = file.sites[number];
      const isa::Usage usage = isa::usage(site.instruction);
      const isa::Opcode opcode = site.instruction.opcode;
      facts_.push_back({file.pcs[number], site.has_addresses, usage.access != isa::AccessKind::None,
                        usage.access == isa::AccessKind::Copy,
                        has_generic_address(opcode) ? std::nullopt : std::optional(usual_space(opcode)),
                        address_lanes(site.instruction), usage.access_bytes});
    }
  }

  void write(std::span<const Spill::Position> starts, BlockRecorder block) {
    warps_.clear();
    for (const Spill::Position start : starts) warps_.push_back({Spill::Cursor(file_.spill, start)});
    for (std::uint64_t running = bit(starts.size()) - 1; running != 0; block.flush_if_large()) {
      for (const unsigned warp : SetBits(running)) {
        if (!take_turn(warps_[warp], block.warp(warp))) running &= ~bit(warp);
      }
    }
    block.finish();
  }

 private:
  struct SpilledWarp {
    Spill::Cursor cursor;
    LaneMask active = isa::kAllLanes;
  };

  // False after the warp's last step.
  bool take_turn(SpilledWarp& warp, WarpRecorder& recorder) {
    for (unsigned step = 0; step < kStepsInTurn; ++step) {
      ByteReader& bytes = warp.cursor.record();
      const std::uint64_t head = bytes.varint();
      if (head == 0) return false;
      const SiteFacts& site = facts_[(head >> 2) - 1];
      if ((head & kSpillChangesActive) != 0) warp.active = static_cast<LaneMask>(bytes.varint());
      const auto mask = (head & kSpillIsGuarded) != 0 ? static_cast<LaneMask>(bytes.varint()) : warp.active;
      const std::size_t count = site.has_addresses && mask != 0 ? read_accesses(bytes, site, mask) : 0;
      recorder.step(site.pc, warp.active, mask, {accesses_.data(), count});
    }
    return true;
  }

  std::size_t read_accesses(ByteReader& bytes, const SiteFacts& site, LaneMask mask) {
    Access& access = accesses_[0];
    const bool has_stride = bytes.byte() != 0;
    std::uint64_t address = access.addresses[std::countr_zero(mask)] = bytes.varint();
    const std::uint64_t stride = has_stride ? bytes.difference() : 0;
    for (const unsigned lane : SetBits(mask & (mask - 1))) {
      access.addresses[lane] = address += has_stride ? stride : bytes.difference();
    }
    access.lanes = mask & site.address_lanes;
    if (!site.accesses || access.lanes == 0) return 0;
    if (!site.space) return sort_into_spaces();
    access.space = *site.space;
    if (access.space != Space::Global) make_offsets(access);
    if (!site.copies) return 1;

    // The tracer drops the shared address of cp.async, which is taken to be free of conflicts.
    accesses_[1] = {.space = Space::Shared, .lanes = mask};
    for (const unsigned lane : SetBits(mask)) accesses_[1].addresses[lane] = std::uint64_t{lane} * site.bytes;
    return 2;
  }

  std::size_t sort_into_spaces() {
    const Access all = accesses_[0];
    std::array<LaneMask, kMaxAccesses> by_space{};
    for (const unsigned lane : SetBits(all.lanes)) {
      const auto within = [&](std::uint64_t base) {
        return base != 0 && all.addresses[lane] - base < kWindowBytes;
      };
      const Space space = within(file_.header.shared_base)  ? Space::Shared
                          : within(file_.header.local_base) ? Space::Local
                                                            : Space::Global;
      by_space[static_cast<unsigned>(space)] |= bit(lane);
    }
    std::size_t count = 0;
    for (unsigned space = 0; space < by_space.size(); ++space) {
      if (by_space[space] == 0) continue;
      Access& access = accesses_[count++] = {static_cast<Space>(space), by_space[space], all.addresses};
      if (access.space != Space::Global) make_offsets(access);
    }
    return count;
  }

  // The tracer gives plain offsets or addresses in the window, whose start is a multiple of its size.
  static void make_offsets(Access& access) {
    for (std::uint64_t& address : access.addresses) address %= kWindowBytes;
  }

  KernelFile& file_;
  std::vector<SiteFacts> facts_;
  std::vector<SpilledWarp> warps_;
  std::array<Access, kMaxAccesses> accesses_{};
};

}  // namespace

void record_blocks(KernelFile& file, TraceWriter& writer) {
  BlockWriter blocks(file);
  const std::size_t warps = file.header.launch.warps_per_block();
  for (std::size_t i = 0; i < file.blocks.size(); ++i) {
    blocks.write(std::span(file.starts).subspan(i * warps, warps), writer.begin_block(file.blocks[i]));
  }
}

}  // namespace warpsim::trace::accel_sim
