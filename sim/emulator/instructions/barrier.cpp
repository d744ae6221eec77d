// The barriers of blocks and clusters. A warp arrives as a whole, whichever of its lanes are running.
#include "sim/emulator/cluster.hpp"
#include "sim/emulator/instructions/families.hpp"
#include "sim/support/bits.hpp"

namespace warpsim::emulator {
namespace {

struct BarrierUse {
  bool waits = true;
  bool has_registers = false;
  bool packed = false;  // one register holds the barrier's number, and in its upper half the count
  BarrierReduction reduction = BarrierReduction::Count;
};

void arrive_at_barrier(Warp& warp, const Operation& op, LaneMask lanes) {
  const auto options = op.options<BarrierUse>();
  const unsigned lane = first_lane(lanes);
  const u32 number = warp.read(op.sources[0])[lane] % kBlockBarriers;
  const u32 threads = warp.read(op.sources[1])[lane] >> (options.packed ? 16 : 0) & 0xfff;
  if (threads % kWarpSize != 0)
    throw Fault(lane, "a barrier's count of {} threads is not a multiple of 32", threads);
  if (options.has_registers && warp.recorder != nullptr)
    warp.recorder->argument(trace::barrier_argument(number, threads));

  BlockBarrier& barrier = warp.block->barriers[number];
  const LaneMask votes = warp.test(op.conditions[0]);
  ++barrier.arrived_warps;
  barrier.expected_warps = threads / kWarpSize;
  barrier.reduction = options.reduction;
  barrier.votes_for += std::popcount(lanes & votes);
  barrier.votes_against += std::popcount(lanes & ~votes);
  if (options.waits) warp.stop_at(static_cast<int>(number));
  warp.block->release_if_full(number);
}

void read_result(Warp& warp, const Operation& op, LaneMask lanes) {
  warp.write(op.destination, lanes, broadcast(warp.barrier_result));
  warp.set_predicate(op.predicate_results[0], lanes, spread(warp.barrier_result != 0));
}

void arrive_in_cluster(Warp& warp, const Operation&, LaneMask) { warp.block->cluster->arrive(warp); }
void wait_in_cluster(Warp& warp, const Operation&, LaneMask) { warp.block->cluster->wait(warp); }

Handler decode_block_barrier(Decoder& in) {
  enum Mode : u8 { kSync, kArrive, kReduce };
  in.take("DEFER_BLOCKING");
  const unsigned mode = in.require({"SYNC", "ARV", "RED"});
  BarrierUse options{.waits = mode != kArrive};
  if (mode == kReduce) options.reduction = static_cast<BarrierReduction>(in.require({"POPC", "AND", "OR"}));
  in.source();
  if (in.peek() != nullptr && !in.next_is_predicate()) in.source();
  in.optional_condition(true);
  const Source &number = in.op().sources[0], &threads = in.op().sources[1];
  options.has_registers = number.place != Place::Nowhere || threads.place != Place::Nowhere;
  options.packed = number.place == Place::Register && threads.place == Place::Register;
  return in.with(arrive_at_barrier, options);
}

}  // namespace

Handler decode_barrier(Decoder& in) {
  switch (in.opcode()) {
    case isa::Opcode::BAR: return decode_block_barrier(in);
    case isa::Opcode::UCGABAR_ARV: return arrive_in_cluster;
    case isa::Opcode::UCGABAR_WAIT: return wait_in_cluster;
    case isa::Opcode::B2R:
      in.require({"RESULT"});
      in.destination();
      in.predicate_results(1);
      return read_result;
    default: return nullptr;
  }
}

}  // namespace warpsim::emulator
