#include "sim/report/range_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sim/report/numbers.hpp"
#include "sim/support/text.hpp"

namespace warpsim::report {

std::vector<RangeTime> range_times(const metrics::RunResult& run) {
  struct Node {
    RangeTime time;
    std::set<std::uint64_t> numbers;
    std::map<std::string, std::size_t> places;  // of the names within it, by their first launch
  };
  std::map<std::vector<std::size_t>, Node> tree;  // by those places, so that it sorts into an outline
  double total = 0;
  for (const metrics::KernelResult& kernel : run.kernels) {
    const double nanoseconds = kernel.metrics.at("gpu__time_duration.sum");
    total += nanoseconds;
    std::vector<std::size_t> key;
    Node* node = &tree[key];
    for (const NamedRange& range : kernel.ranges) {
      key.push_back(node->places.try_emplace(range.name, node->places.size()).first->second);
      const Node& outer = *std::exchange(node, &tree[key]);
      if (node->time.path.empty()) (node->time.path = outer.time.path).push_back(range.name);
      node->time.instances += node->numbers.insert(range.number).second ? 1 : 0;
      ++node->time.launches;
      node->time.nanoseconds += nanoseconds;
      node->time.net_nanoseconds += nanoseconds * (1 - static_cast<double>(kernel.overhead_cycles) /
                                                           static_cast<double>(kernel.cycles));
    }
  }
  std::vector<RangeTime> times;
  for (auto& [key, node] : tree) {
    if (!key.empty()) times.emplace_back(std::move(node.time)).share = node.time.nanoseconds / total;
  }
  return times;
}

void keep_outermost(std::vector<RangeTime>& times, std::size_t most) {
  for (std::size_t depth = NamedRange::kMaxDepth; depth > 1 && times.size() > most; --depth)
    std::erase_if(times, [&](const RangeTime& time) { return time.path.size() == depth; });
  times.resize(std::min(times.size(), most));
}

std::string ranges_text(const metrics::RunResult& run) {
  constexpr std::size_t kMostRows = 30;
  std::vector<RangeTime> times = range_times(run);
  if (times.empty()) return "";
  const std::size_t all = times.size();
  keep_outermost(times, kMostRows);

  std::string text = "By NVTX range:\n    Share         Time  Launches  Ranges  Each, net  Range\n";
  for (const RangeTime& time : times) {
    text += fmt::format("  {:>6.1f}%{:>13}{:>10}{:>8}{:>11}  {}{}\n", 100 * time.share,
                        time_text(time.nanoseconds), time.launches, time.instances,
                        time_text(time.net_nanoseconds / time.instances),
                        std::string(2 * (time.path.size() - 1), ' '), printable(time.path.back()));
  }
  if (times.size() < all) text += fmt::format("  The JSON has {} more.\n", all - times.size());
  return text + "\n";
}

}  // namespace warpsim::report
