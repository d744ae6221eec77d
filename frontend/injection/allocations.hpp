#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "sim/capture/journal.hpp"

namespace warpsim::injection {

using Range = trace::AddressRange;

/// The memory that the program has made visible to the GPU. Any thread may call.
class Allocations {
 public:
  /// A `mapping` comes from cuMemMap, where one array may run on into the next.
  void add(Range range, bool is_mapping = false);
  /// Removes all that overlap `range`.
  void remove(Range range);
  /// All that a launch with these parameters and variables may reach: by address, and apart from each other.
  std::vector<Range> in_reach(std::string_view parameters,
                              const std::vector<capture::Variable>& variables) const;

 private:
  /// By address, with adjacent mappings joined.
  std::vector<Range> list() const;

  struct Entry {
    Range range;
    bool is_mapping = false;
  };

  mutable std::mutex mutex_;
  std::map<std::uint64_t, Entry> by_end_;
};

}  // namespace warpsim::injection
