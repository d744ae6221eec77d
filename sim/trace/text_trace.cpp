#include "sim/trace/text_trace.hpp"

#include <algorithm>

#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/text_parser.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::trace {
namespace {

constexpr std::uintmax_t kMaxTextBytes = 16 << 20;
constexpr double kMaxSteps = 1e9;

using Kind = TextStatement::Kind;

double most_steps(const std::vector<TextStatement>& body) {
  double steps = 0;
  for (const TextStatement& statement : body) {
    const double times = statement.kind == Kind::Repeat ? static_cast<double>(statement.last + 1) : 1;
    steps += statement.kind == Kind::Step ? 1 : times * most_steps(statement.body);
  }
  return steps;
}

/// Runs a kernel's statements on one warp.
class WarpExpander {
 public:
  WarpExpander(BlockRecorder& block, const Launch& launch, std::uint64_t block_number, unsigned warp)
      : block_(block),
        recorder_(block.warp(warp)),
        at_{.block = block_number, .warp = warp, .rank = launch.rank_of(block_number)},
        cluster_blocks_(launch.cluster.count()),
        first_thread_(block_number * launch.block.count() + std::uint64_t{warp} * isa::kWarpSize),
        lanes_(launch.lanes_of(warp)) {}

  void run(const std::vector<TextStatement>& body) {
    for (const TextStatement& statement : body) {
      const auto selects = [&](std::uint64_t n) { return n >= statement.first && n <= statement.last; };
      if (statement.kind == Kind::Step) {
        record(statement.step);
      } else if (statement.kind == Kind::Repeat) {
        const std::uint64_t outer = at_.iteration;
        for (at_.iteration = 0; selects(at_.iteration); ++at_.iteration) run(statement.body);
        at_.iteration = outer;
      } else if (selects(statement.kind == Kind::OnlyWarps ? at_.warp : at_.block)) {
        run(statement.body);
      }
    }
  }

 private:
  void record(const TextStep& step) {
    const LaneMask active = step.mask & lanes_;
    if (active == 0) return;
    const LaneMask executed = active & step.guard;
    const LaneMask lanes = step.one_lane ? executed & -executed : executed & step.address_lanes;
    accesses_.resize(lanes == 0 ? 0 : step.accesses.size());
    for (std::size_t i = 0; i < accesses_.size(); ++i) evaluate(step.accesses[i], lanes, accesses_[i]);
    if (!accesses_.empty()) {
      if (step.peer) send_to_peer(*step.peer, accesses_.back());
      if (step.bulk_bytes) recorder_.argument(*step.bulk_bytes);
      if (step.box) record_box(*step.box, step.pc);
      record_sync(step, accesses_.back());
    }
    recorder_.step(step.pc, active, executed, accesses_);
    block_.flush_if_large();
  }

  void evaluate(const TextAccess& text, LaneMask lanes, Access& access) {
    access.space = text.space;
    access.lanes = lanes;
    for (const unsigned lane : SetBits(lanes)) {
      at_.lane = lane;
      at_.thread = first_thread_ + lane;
      access.addresses[lane] = text.addresses[lane % text.addresses.size()].value(at_);
    }
  }

  std::uint64_t in_block(std::uint64_t rank, std::uint64_t offset) const {
    return rank == at_.rank ? offset : remote_address(rank, shared_offset(offset));
  }

  void send_to_peer(const TextExpression& peer, Access& access) {
    for (const unsigned lane : SetBits(access.lanes)) {
      at_.lane = lane;
      at_.thread = first_thread_ + lane;
      access.addresses[lane] = in_block(peer.value(at_) % cluster_blocks_, access.addresses[lane]);
    }
  }

  void record_box(const TextBox& text, std::uint32_t pc) {
    const std::uint64_t pitch = text.pitch.value_or(text.row_bytes);
    const TextExpression own_array{(pc + std::uint64_t{1}) << 32, {.block = pitch * text.rows}};
    recorder_.argument(text.row_bytes * text.rows);
    recorder_.box({text.address.value_or(own_array).value(at_), text.row_bytes, {{{text.rows, pitch}}}});
  }

  void record_sync(const TextStep& step, const Access& access) {
    const std::uint64_t location = access.addresses[std::countr_zero(access.lanes)];
    const auto count = static_cast<std::uint32_t>(step.until ? step.until->value(at_) : 0);
    if (count != 0) recorder_.wait(access.space, location, count);
    if (step.signals) recorder_.signal(access.space, location);
    if (!step.barrier) return;
    const std::uint64_t holder = is_remote(location) ? remote_rank(location) % cluster_blocks_ : at_.rank;
    for (const unsigned rank : SetBits(step.multicast != 0 ? step.multicast : bit(holder))) {
      recorder_.signal(Space::Shared, in_block(rank, step.barrier->value(at_)));
    }
  }

  BlockRecorder& block_;
  WarpRecorder& recorder_;
  TextPosition at_;
  std::uint64_t cluster_blocks_;
  std::uint64_t first_thread_;
  LaneMask lanes_;
  std::vector<Access> accesses_;
};

}  // namespace

void import_text(const std::filesystem::path& text, const std::filesystem::path& trace) {
  std::vector<TextKernel> kernels = parse_text_trace(read_file(text, kMaxTextBytes), text.string());
  double steps = 0;
  for (const TextKernel& typed : kernels) {
    const Launch& launch = typed.command.launch;
    steps += most_steps(typed.body) * static_cast<double>(launch.grid.count() * launch.warps_per_block());
  }
  if (steps > kMaxSteps) {
    throw InputError("{}: {:.3g} warp instructions is over the limit of {:.0g}", text.string(), steps,
                     kMaxSteps);
  }

  TraceWriter writer(trace, {});
  for (TextKernel& typed : kernels) {
    Launch& launch = typed.command.launch;
    launch.kernel = writer.add_kernel(std::move(typed.kernel));
    writer.add_command(typed.command);
    for (std::uint64_t number = 0; number < launch.grid.count(); ++number) {
      BlockRecorder block = writer.begin_block(number);
      for (unsigned warp = 0; warp < launch.warps_per_block(); ++warp) {
        WarpExpander(block, launch, number, warp).run(typed.body);
      }
      block.finish();
    }
  }
  writer.finish();
}

}  // namespace warpsim::trace
