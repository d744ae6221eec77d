#include "sim/report/children.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "sim/report/kernel_names.hpp"
#include "sim/report/numbers.hpp"

namespace warpsim::report {
namespace {

struct Lineage {
  std::string name;
  unsigned depth = 0;
  std::uint64_t launches = 0, instructions = 0, start_cycle = ~std::uint64_t{0}, end_cycle = 0;
  std::vector<std::size_t> branches;
};

/// The first is the host's launch.
std::vector<Lineage> lineages_of(const std::vector<metrics::ChildResult>& children) {
  std::vector<Lineage> lineages(1);
  std::map<std::pair<std::size_t, std::string>, std::size_t> known;
  std::vector<std::size_t> by_child{0};
  for (const metrics::ChildResult& child : children) {
    const std::size_t parent = by_child[child.parent];
    const auto [entry, is_new] = known.try_emplace({parent, child.name}, lineages.size());
    if (is_new) {
      lineages[parent].branches.push_back(entry->second);
      lineages.push_back({child.name, lineages[parent].depth + 1});
    }
    Lineage& lineage = lineages[by_child.emplace_back(entry->second)];
    ++lineage.launches;
    lineage.instructions += child.instructions;
    lineage.start_cycle = std::min(lineage.start_cycle, child.start_cycle);
    lineage.end_cycle = std::max(lineage.end_cycle, child.end_cycle);
  }
  return lineages;
}

}  // namespace

std::string children_text(const metrics::KernelResult& kernel) {
  constexpr std::size_t kMostRows = 24;
  if (!kernel.device_runtime || kernel.device_runtime->children.empty()) return "";
  const std::vector<metrics::ChildResult>& children = kernel.device_runtime->children;
  const std::vector<Lineage> lineages = lineages_of(children);
  const auto cell = [](std::uint64_t count) {
    return fmt::format("{:>13}", grouped(static_cast<double>(count)));
  };
  std::string text = fmt::format(
      "\n  Its figures include {} {} from the device, each below the kernel that launched it:\n"
      "       Launches Instructions  First cycle   Last cycle  Kernel\n",
      grouped(static_cast<double>(children.size())), children.size() == 1 ? "launch" : "launches");
  std::vector<std::size_t> left(lineages.front().branches.rbegin(), lineages.front().branches.rend());
  std::uint64_t shown = 0;
  for (std::size_t row = 0; row < kMostRows && !left.empty(); ++row) {
    const Lineage& lineage = lineages[left.back()];
    left.pop_back();
    left.insert(left.end(), lineage.branches.rbegin(), lineage.branches.rend());
    shown += lineage.launches;
    text += fmt::format("  {}{}{}{}{}{}\n", cell(lineage.launches), cell(lineage.instructions),
                        cell(lineage.start_cycle), cell(lineage.end_cycle),
                        std::string(std::size_t{2} * lineage.depth, ' '), brief_name(lineage.name));
  }
  return left.empty() ? text
                      : text + fmt::format("  {}  more, which --json lists\n", cell(children.size() - shown));
}

}  // namespace warpsim::report
