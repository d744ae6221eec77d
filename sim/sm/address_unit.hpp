#pragma once

#include <cstdint>

#include "sim/sm/memory_operation.hpp"

namespace warpsim::sm {

/// The front of the load/store unit. It coalesces the addresses of a warp into requests for lines, and counts
/// the wavefronts that bank conflicts and tag conflicts make of the instruction.
class AddressUnit {
 public:
  explicit AddressUnit(const config::Config& config) : config_(config) {}

  /// The SM's number gives its warps their own local memory.
  void place_in(engine::UnitId sm) { first_local_warp_ = std::uint64_t{sm} * config_.sm.max_warps; }

  /// Fills in what an operation that has just been reset asks for.
  void describe(MemoryOperation& operation, const trace::StepDetail& detail) const;

 private:
  void add_shared(MemoryOperation& operation, const trace::AccessView& access) const;
  void add_global(MemoryOperation& operation, const trace::AccessView& access) const;

  const config::Config& config_;
  std::uint64_t first_local_warp_ = 0;
};

}  // namespace warpsim::sm
