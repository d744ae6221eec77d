#include "frontend/injection/allocations.hpp"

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

}  // namespace warpsim::injection
