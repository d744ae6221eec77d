#include "frontend/runtime/executor.hpp"

#include <algorithm>
#include <unordered_map>

#include "frontend/runtime/conditionals.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/event.hpp"
#include "frontend/runtime/graph_memory.hpp"
#include "frontend/runtime/host_functions.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/transfers.hpp"

namespace warpsim::runtime {
namespace {

struct Execute {
  const Placement& placement;
  const Milestone& start;

  Milestone operator()(const EmptyWork& /*work*/) const { return start; }
  Milestone operator()(const CopyWork& work) const { return run_copy(work, placement.command, start); }
  Milestone operator()(const FillWork& work) const { return run_fill(work, placement.command, start); }
  Milestone operator()(const ChildWork& work) const { return execute(*work.graph, placement, start); }

  Milestone operator()(const ConditionalWork& work) const { return run_conditional(work, placement, start); }

  Milestone operator()(const KernelWork& work) const {
    trace::Command command = placement.command;
    if (placement.has_kernel_priorities) command.priority = work.priority.value_or(command.priority);
    return run_kernel(work, command, start);
  }

  Milestone operator()(const HostWork& work) const {
    context().clocked.settle();
    start_host_function([work] { work.fn(work.userData); }, start);
    return start;
  }

  Milestone operator()(const RecordWork& work) const {
    Event* event = Event::find(work.event);
    if (event == nullptr) return start;
    event->record(start);
    if (event->is_interprocess()) {
      finish_host_function();
      context().clocked.settle();
    }
    if ((event->flags & cudaEventDisableTiming) != 0) return start;
    trace::Command command = placement.command;
    command.kind = trace::CommandKind::Event;
    event->milestone = context().timeline.add(command, start);
    event->command = context().timeline.latest_command();
    return event->milestone;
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
    context().clocked.settle();
    free_device_memory(work.address);
    return start;
  }
};

}  // namespace

bool may_poll(const Work& work) {
  if (std::ranges::any_of(subgraphs(work), [](const auto& graph) { return graph->holds(may_poll); }))
    return true;
  const auto* kernel = std::get_if<KernelWork>(&work);
  return kernel != nullptr && context().device.may_poll(context().modules.function(kernel->function).id);
}

bool reads_pageable_memory(const Work& work) {
  const auto* copy = std::get_if<CopyWork>(&work);
  return copy != nullptr && copy->srcPtr.ptr != nullptr &&
         context().memory.place(to_address(copy->srcPtr.ptr), 0).kind == MemoryKind::Pageable;
}

Milestone execute(const Work& work, const Placement& placement, const Milestone& start) {
  const bool only_orders = std::holds_alternative<RecordWork>(work) || std::holds_alternative<WaitWork>(work);
  if (!only_orders) finish_host_function();
  return std::visit(Execute{placement, start}, work);
}

Milestone execute(const Graph& graph, const Placement& placement, const Milestone& start) {
  Timeline& timeline = context().timeline;
  std::vector<std::uint32_t> streams{placement.command.stream};
  // A stream in which a node waits for nothing but its own dependencies.
  const auto stream_for = [&](const Milestone& ready) {
    const auto idle =
        std::ranges::find_if(streams, [&](auto stream) { return timeline.is_idle(stream, ready); });
    return idle != streams.end() ? *idle : streams.emplace_back(timeline.add_stream());
  };

  struct Ran {
    std::uint32_t stream;
    Milestone end;
  };
  std::unordered_map<const Node*, Ran> ran;
  Milestone end = start;
  for (const Node* node : graph.in_order()) {
    Milestone ready = node->dependencies.empty() ? start : Milestone();
    for (const Node* dependency : node->dependencies) {
      const Ran& earlier = ran.at(dependency);
      ready.merge(earlier.end.relaxed(earlier.stream, stage_of(node->edge_from(dependency))));
    }
    Placement own = placement;
    own.command.stream = stream_for(ready);
    ran[node] = {own.command.stream, node->is_enabled ? execute(node->work, own, ready) : ready};
    end.merge(ran[node].end);
  }
  return end;
}

}  // namespace warpsim::runtime
