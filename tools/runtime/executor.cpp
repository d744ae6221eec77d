#include "tools/runtime/executor.hpp"

#include <algorithm>
#include <unordered_map>

#include "tools/runtime/context.hpp"
#include "tools/runtime/event.hpp"
#include "tools/runtime/graph_memory.hpp"
#include "tools/runtime/host_functions.hpp"
#include "tools/runtime/kernels.hpp"
#include "tools/runtime/transfers.hpp"

namespace warpsim::runtime {
namespace {

struct Execute {
  const trace::Command& placement;
  const Milestone& start;

  Milestone operator()(const EmptyWork& /*work*/) const { return start; }
  Milestone operator()(const KernelWork& work) const { return run_kernel(work, placement, start); }
  Milestone operator()(const CopyWork& work) const { return run_copy(work, placement, start); }
  Milestone operator()(const FillWork& work) const { return run_fill(work, placement, start); }
  Milestone operator()(const ChildWork& work) const { return execute(*work.graph, placement, start); }

  Milestone operator()(const HostWork& work) const {
    start_host_function([work] { work.fn(work.userData); });
    return start;
  }

  Milestone operator()(const RecordWork& work) const {
    if (Event* event = Event::find(work.event)) {
      event->milestone = start;
      event->commands_before = context().timeline.command_count();
      event->capture.reset();
    }
    return start;
  }

  Milestone operator()(const WaitWork& work) const {
    Milestone end = start;
    if (const Event* event = Event::find(work.event)) end.merge(event->milestone);
    return end;
  }

  Milestone operator()(const AllocateWork& work) const {
    work.memory->hand_to_program();
    return start;
  }

  Milestone operator()(const FreeWork& work) const {
    free_device_memory(work.address);
    return start;
  }
};

}  // namespace

Milestone execute(const Work& work, const trace::Command& placement, const Milestone& start) {
  const bool only_orders = std::holds_alternative<RecordWork>(work) || std::holds_alternative<WaitWork>(work);
  if (!only_orders) finish_host_function();
  return std::visit(Execute{placement, start}, work);
}

Milestone execute(const Graph& graph, const trace::Command& placement, const Milestone& start) {
  Timeline& timeline = context().timeline;
  std::vector<std::uint32_t> streams{placement.stream};
  // A stream in which a node waits for nothing but its own dependencies.
  const auto stream_for = [&](const Milestone& ready) {
    const auto idle =
        std::ranges::find_if(streams, [&](auto stream) { return timeline.is_idle(stream, ready); });
    return idle != streams.end() ? *idle : streams.emplace_back(timeline.add_stream());
  };

  std::unordered_map<const Node*, Milestone> ends;
  Milestone end = start;
  for (const Node* node : graph.in_order()) {
    Milestone ready = node->dependencies.empty() ? start : Milestone();
    for (const Node* dependency : node->dependencies) ready.merge(ends.at(dependency));
    trace::Command command = placement;
    command.stream = stream_for(ready);
    end.merge(ends[node] = node->is_enabled ? execute(node->work, command, ready) : ready);
  }
  return end;
}

}  // namespace warpsim::runtime
