#include "frontend/injection/allocations.hpp"

#include <algorithm>
#include <cstring>

#include "frontend/injection/driver.hpp"

namespace warpsim::injection {

void Allocations::add(Range range, bool is_mapping) {
  if (range.bytes == 0) return;
  remove(range);  // a context or a graph takes its memory with it, unseen
  const std::scoped_lock lock(mutex_);
  by_end_[range.end()] = {range, is_mapping};
}

void Allocations::remove(Range range) {
  const std::scoped_lock lock(mutex_);
  auto entry = by_end_.upper_bound(range.address);
  while (entry != by_end_.end() && entry->second.range.address < range.end()) entry = by_end_.erase(entry);
}

std::vector<Range> Allocations::list() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Range> ranges;
  bool follows_mapping = false;
  for (const auto& [end, entry] : by_end_) {
    if (follows_mapping && entry.is_mapping && ranges.back().end() == entry.range.address) {
      ranges.back().bytes += entry.range.bytes;
    } else {
      ranges.push_back(entry.range);
    }
    follows_mapping = entry.is_mapping;
  }
  return ranges;
}

std::vector<Range> Allocations::in_reach(std::string_view parameters,
                                         const std::vector<capture::Variable>& variables) const {
  std::vector<Range> ranges = list();
  const std::size_t listed = ranges.size();
  for (std::size_t offset = 0; offset + sizeof(CUdeviceptr) <= parameters.size(); ++offset) {
    CUdeviceptr word = 0, start = 0;
    std::size_t bytes = 0;
    std::memcpy(&word, &parameters[offset], sizeof word);
    const auto after =
        std::ranges::upper_bound(ranges.begin(), ranges.begin() + listed, word, {}, &Range::address);
    if (word == 0 || (after != ranges.begin() && after[-1].holds(word))) continue;
    // The driver also knows of memory that no call has shown us: a graph's, or another module's variable.
    if (driver().cuMemGetAddressRange(&start, &bytes, word) == CUDA_SUCCESS) ranges.push_back({start, bytes});
  }
  for (const capture::Variable& variable : variables) ranges.push_back({variable.address, variable.bytes});

  std::ranges::sort(ranges, {}, &Range::address);
  std::vector<Range> apart;
  for (const Range& range : ranges) {
    if (apart.empty() || range.address >= apart.back().end()) apart.push_back(range);
    apart.back().bytes = std::max(apart.back().bytes, range.end() - apart.back().address);
  }
  return apart;
}

}  // namespace warpsim::injection
