#include "frontend/runtime/graph_drawing.hpp"

#include <array>
#include <iomanip>
#include <sstream>
#include <unordered_map>

#include "frontend/runtime/context.hpp"

namespace warpsim::runtime {
namespace {

std::string label(const Work& work) {
  if (const auto* kernel = std::get_if<KernelWork>(&work))
    return context().modules.function(kernel->function).info.name;
  constexpr std::array<const char*, std::variant_size_v<Work>> kByAlternative{
      "empty",          "kernel",      "copy",     "fill", "host function", "record event",
      "wait for event", "child graph", "allocate", "free", "conditional"};
  return kByAlternative[work.index()];
}

}  // namespace

std::string to_dot(const Graph& graph) {
  std::unordered_map<const Node*, std::size_t> numbers;
  for (const auto& node : graph.nodes()) numbers.emplace(node.get(), numbers.size());

  std::ostringstream dot;
  dot << "digraph {\n";
  for (const auto& node : graph.nodes()) {
    dot << "  " << numbers[node.get()] << " [label=" << std::quoted(label(node->work)) << "]\n";
    for (const Node* dependency : node->dependencies)
      dot << "  " << numbers[dependency] << " -> " << numbers[node.get()] << '\n';
  }
  dot << "}\n";
  return dot.str();
}

}  // namespace warpsim::runtime
