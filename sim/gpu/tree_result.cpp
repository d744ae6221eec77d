#include "sim/gpu/tree_result.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace warpsim::gpu {
namespace {

using Span = std::pair<std::uint64_t, std::uint64_t>;

std::uint64_t cycles_outside(std::vector<Span> spans, std::uint64_t end) {
  spans.emplace_back(end, end);
  std::ranges::sort(spans);
  std::uint64_t outside = 0, reached = 0;
  for (const auto& [from, to] : spans) {
    outside += std::max(from, reached) - reached;
    reached = std::max(reached, to);
  }
  return outside;
}

metrics::ChildResult describe_child(const Gpu& gpu, std::uint32_t number, Span cycles) {
  const trace::Command& command = gpu.scheduler().streams().command(number);
  metrics::ChildResult child{
      .parent = command.descent.parent,
      .name = command.kind == trace::CommandKind::Fill ? "cudaMemsetAsync" : "cudaMemcpyAsync",
      .start_cycle = cycles.first,
      .end_cycle = cycles.second,
      .instructions = gpu.counters(number)[metrics::Counter::Instructions]};
  if (command.kind != trace::CommandKind::Launch) return child;
  const trace::Launch& launch = command.launch;
  child.name = gpu.scheduler().plan(number).kernel->name;
  child.grid = {launch.grid.x, launch.grid.y, launch.grid.z};
  child.block = {launch.block.x, launch.block.y, launch.block.z};
  return child;
}

}  // namespace

TreeResult sum_tree(const Gpu& gpu, std::uint32_t root, engine::Time period) {
  const BlockScheduler& scheduler = gpu.scheduler();
  const engine::Time start = scheduler.started_at(root);
  TreeResult tree{scheduler.duration(root)};
  std::vector<Span> spans;
  for (std::uint32_t number = root;
       number == root || (number < scheduler.commands() && scheduler.streams().command(number).is_child());
       ++number) {
    const engine::Time from = scheduler.started_at(number) - start;
    spans.emplace_back(from / period, (from + scheduler.duration(number)) / period);
    tree.counters += gpu.counters(number);
    tree.use.warp_cycles_in_calls += scheduler.device_runtime().time_in_calls(number) / period;
    if (number != root) tree.use.children.push_back(describe_child(gpu, number, spans.back()));
  }
  if (!tree.use.children.empty()) tree.duration = scheduler.streams().ended_at(root) - start;
  tree.use.idle_cycles = cycles_outside(std::move(spans), tree.duration / period);
  return tree;
}

}  // namespace warpsim::gpu
