#pragma once

#include <cstdint>
#include <vector>

#include "sim/config/config.hpp"
#include "sim/sm/read_only_cache.hpp"
#include "sim/sm/warp.hpp"

namespace warpsim::sm {

/// The instruction caches: one in each sub-core, and one behind them for the SM. Each prefetches the lines
/// that follow. Measured cold misses cost far less than DRAM does, so the level behind these always hits.
class InstructionCaches {
 public:
  static constexpr unsigned kInstructionsPerLine = 8;

  InstructionCaches(const config::Fetch& config, unsigned sub_cores);

  void warm_host_cache() const {
    for (const Level& l0 : l0_) l0.cache.warm_host_cache();
  }

  /// When a sub-core has the line of `kernel`'s code that it asks for at `now`.
  Cycle line_ready_at(unsigned sub_core, const RunningKernel& kernel, std::uint32_t line, bool follows_on,
                      Cycle now);

 private:
  struct Level {
    ReadOnlyCache cache;
    engine::Port misses;
  };

  struct Code {
    std::uint64_t first_line, lines;
  };

  Cycle from_l0(Level& l0, const Code& code, std::uint32_t line, bool follows_on, Cycle now);
  Cycle from_l1(std::uint64_t line, Cycle now);

  const config::Fetch& config_;
  std::vector<Level> l0_;
  Level l1_;
};

}  // namespace warpsim::sm
