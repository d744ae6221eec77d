#include <bit>

#include "sim/config/parameters.hpp"
#include "sim/support/error.hpp"

namespace warpsim::config {
namespace {

template <class... Args>
void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) throw InputError(format, std::forward<Args>(args)...);
}

std::string size(Bytes bytes) { return format_quantity(static_cast<double>(bytes), Unit::Size); }

}  // namespace

void check_consistent(const Config& config) {
  constexpr Bytes kLine = 128;
  const Sm& sm = config.sm;
  const L2& l2 = config.l2;
  const Count architecture = config.architecture;
  require(architecture == 80 || architecture == 86 || architecture == 89 || architecture == 90,
          "architecture must be 80, 86, 89 or 90, not {}", architecture);
  require(sm.max_warps >= sm.scheduler.count && sm.max_warps <= 64 * sm.scheduler.count,
          "sm.max_warps ({}) must give each of sm.scheduler.count ({}) 1 to 64 warps", sm.max_warps,
          sm.scheduler.count);
  require(sm.shared.per_sm() >= sm.shared.reserved_per_block,
          "sm.shared.size must hold sm.shared.reserved_per_block");
  require(config.l1.size >= sm.shared.per_sm() + kLine * config.l1.ways,
          "l1.size ({}) must hold sm.shared.size ({}) and one set of l1.ways lines", size(config.l1.size),
          size(sm.shared.per_sm()));
  require(l2.slices % l2.partitions == 0, "l2.slices ({}) must be a multiple of l2.partitions ({})",
          l2.slices, l2.partitions);
  require(l2.size >= kLine * l2.ways * l2.slices,
          "l2.size ({}) must give each of l2.slices one set of l2.ways lines", size(l2.size));
  require(std::has_single_bit(l2.fill_size), "l2.fill_size must be 32, 64 or 128 bytes");
  require(std::has_single_bit(config.dram.interleave), "dram.interleave must be a power of two");
  require(std::has_single_bit(config.dram.row_size), "dram.row_size must be a power of two");
  require(config.dram.refresh * 2 <= config.dram.refresh_interval,
          "dram.refresh must be at most half of dram.refresh_interval");
}

}  // namespace warpsim::config
