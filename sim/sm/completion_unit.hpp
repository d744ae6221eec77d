#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/sm/memory_operation.hpp"
#include "sim/sm/sync_unit.hpp"
#include "sim/sm/warp_table.hpp"

namespace warpsim::sm {

/// The write-back stage of memory instructions. An operation has parts, such as the replies that it waits
/// for. When the last has ended, this lowers its scoreboard counter and frees it.
class CompletionUnit {
 public:
  CompletionUnit(MemoryOperations& operations, WarpTable& table, SyncUnit& sync)
      : operations_(operations), table_(table), sync_(sync) {}

  /// The operation has sent all its requests, which was a part of it.
  void all_sent(std::uint32_t number, Cycle now) {
    if (!operations_[number].sync.empty()) sync_.begin_waits(number, now);
    finish_part(number, now + 1, now);
  }

  /// One part of the operation ends at `at`.
  void finish_part(std::uint32_t number, Cycle at, Cycle now) {
    MemoryOperation& operation = operations_[number];
    operation.done_at = std::max(operation.done_at, at);
    if (--operation.unfinished == 0) finish(number, now);
  }

 private:
  void finish(std::uint32_t number, Cycle now);
  void retire_copies(Warp& warp, Cycle now);
  void write_back(std::uint32_t number, Cycle now);

  MemoryOperations& operations_;
  WarpTable& table_;
  SyncUnit& sync_;
};

}  // namespace warpsim::sm
