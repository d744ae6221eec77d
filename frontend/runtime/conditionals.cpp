#include "frontend/runtime/conditionals.hpp"

#include <algorithm>
#include <deque>
#include <span>

#include "frontend/runtime/context.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

constexpr cudaGraphConditionalHandle kFirstHandle = 0x4100'0000'0000;
constexpr unsigned kMaxTurns = 1 << 20;

std::deque<Condition>& conditions() {
  static auto& all = *new std::deque<Condition>;  // outlives the program's own destructors
  return all;
}

bool may_be_in_body(const Work& work) {
  return std::holds_alternative<EmptyWork>(work) || std::holds_alternative<KernelWork>(work) ||
         std::holds_alternative<CopyWork>(work) || std::holds_alternative<FillWork>(work) ||
         !subgraphs(work).empty();
}

bool is_invalid_conditional(const Work& work) {
  const auto is_invalid_body = [](const auto& body) {
    return body->holds([](const Work& inner) { return !may_be_in_body(inner); });
  };
  return std::holds_alternative<ConditionalWork>(work) &&
         std::ranges::any_of(subgraphs(work), is_invalid_body);
}

bool has_unused_condition(const Graph& graph) {
  return !std::ranges::all_of(graph.conditions, &Condition::has_node);
}

/// Null if none is to run.
const Graph* chosen_body(const ConditionalWork& work) {
  context().clocked.settle();
  const unsigned value = work.condition->value;
  const std::size_t index = work.type == cudaGraphCondTypeSwitch ? value : value != 0 ? 0 : 1;
  return index < work.bodies.size() ? work.bodies[index].get() : nullptr;
}

}  // namespace

void Condition::set(unsigned new_value) {
  context().clocked.will_write(std::as_writable_bytes(std::span(&value, 1)));
  value = new_value;
}

cudaGraphConditionalHandle create_condition(Graph& graph, std::optional<unsigned> default_value) {
  graph.conditions.push_back(&conditions().emplace_back(Condition{default_value}));
  return kFirstHandle + conditions().size() - 1;
}

Condition* find_condition(cudaGraphConditionalHandle handle) {
  return handle - kFirstHandle < conditions().size() ? &conditions()[handle - kFirstHandle] : nullptr;
}

ConditionalWork make_conditional_node(cudaConditionalNodeParams& parameters) {
  Condition& condition = deref(find_condition(parameters.handle));
  const unsigned size = parameters.size;
  require(size != 0 && !condition.has_node);
  require(parameters.type == cudaGraphCondTypeSwitch ||
          (parameters.type == cudaGraphCondTypeIf && size <= 2) ||
          (parameters.type == cudaGraphCondTypeWhile && size == 1));
  condition.has_node = true;
  ConditionalWork work{&condition, parameters.type};
  while (work.bodies.size() < size)
    work.handles.push_back(work.bodies.emplace_back(std::make_shared<Graph>())->handle());
  parameters.phGraph_out = work.handles.data();
  return work;
}

bool has_valid_conditionals(const Graph& graph) {
  return !has_unused_condition(graph) && !graph.holds([](const Work& work) {
    return is_invalid_conditional(work) || std::ranges::any_of(subgraphs(work), [](const auto& inner) {
             return has_unused_condition(*inner);
           });
  });
}

Milestone assign_default_conditions(const Graph& graph, const Placement& placement, const Milestone& start) {
  std::vector<Condition*> assigned;
  graph.holds([&](const Work& work) {
    const auto* node = std::get_if<ConditionalWork>(&work);
    if (node != nullptr && node->condition->default_value) assigned.push_back(node->condition);
    return false;
  });
  if (assigned.empty()) return start;
  const auto assign = [assigned] {
    for (Condition* condition : assigned) condition->set(condition->default_value.value_or(0));
  };
  assign();
  context().clocked.has_run(assign);
  trace::Command fill = placement.command;
  fill.kind = trace::CommandKind::Fill;
  fill.bytes = assigned.size() * sizeof(unsigned);
  return context().timeline.add(fill, start);
}

Milestone run_conditional(const ConditionalWork& work, const Placement& placement, const Milestone& start) {
  trace::Command choice = placement.command;
  choice.kind = trace::CommandKind::Event;
  choice.is_condition = true;
  Timeline& timeline = context().timeline;
  Milestone end = timeline.add(choice, start);
  for (unsigned turn = 0; turn == 0 || work.type == cudaGraphCondTypeWhile; ++turn) {
    const Graph* body = chosen_body(work);
    if (body == nullptr) break;
    if (turn == kMaxTurns)
      throw ProgramError("a graph's while node has gone round {} times, and is taken to be endless",
                         kMaxTurns);
    end = timeline.add(choice, execute(*body, placement, end));
  }
  return end;
}

}  // namespace warpsim::runtime
