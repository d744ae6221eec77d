#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace warpsim::injection {

struct Range {
  std::uint64_t address = 0, bytes = 0;

  std::uint64_t end() const { return address + bytes; }
};

/// The memory that the program has made visible to the GPU. Any thread may call.
class Allocations {
 public:
  /// A `mapping` comes from cuMemMap, where one array may run on into the next.
  void add(Range range, bool is_mapping = false);
  /// Removes all that overlap `range`.
  void remove(Range range);
  /// By address, with adjacent mappings joined.
  std::vector<Range> list() const;

 private:
  struct Entry {
    Range range;
    bool is_mapping = false;
  };

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Entry> by_end_;
};

}  // namespace warpsim::injection
