#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sim/config/parameters.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"

namespace warpsim::config {
namespace {

constexpr Bytes kLine = 128;

template <class... Args>
void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) throw InputError(format, std::forward<Args>(args)...);
}

std::string size(Bytes bytes) { return format_quantity(static_cast<double>(bytes), Unit::Size); }

}  // namespace

void check_consistent(const Config& config) {
  const Sm& sm = config.sm;
  const L2& l2 = config.l2;
  require(std::ranges::count(isa::kArchitectures, config.architecture, &isa::Architecture::number) != 0,
          "architecture must be the number of one of {}, not {}", isa::architecture_names(),
          config.architecture);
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

std::vector<std::string> roundings(const Config& config) {
  constexpr double kClearlySmaller = 0.95;
  constexpr Count kWarpSize = 32;
  std::vector<std::string> sentences = config.notes, pipes;
  Config copy = config;
  const Count schedulers = config.sm.scheduler.count;
  for (const Parameter& parameter : parameters(copy)) {
    if (!parameter.key.ends_with(".lanes")) continue;
    const auto lanes = static_cast<Count>(parameter.number().value_or(1));
    const bool shared = lanes < schedulers || parameter.key == "sm.pipes.control.lanes";
    const Count most = kWarpSize * (shared ? 1 : schedulers);
    const double usable = static_cast<double>(most) / divide_up(most, lanes);
    if (usable < kClearlySmaller * lanes)
      pipes.push_back(fmt::format("{} acts as {:.3g}", parameter.key, usable));
  }
  if (!pipes.empty()) {
    sentences.push_back(
        fmt::format("A scheduler's instruction holds its pipe for one or more whole cycles, so {}.",
                    fmt::join(pipes, ", ")));
  }
  const Bytes one_set_each = kLine * config.l2.ways * config.l2.slices;
  const Bytes usable = config.l2.size / one_set_each * one_set_each;
  if (static_cast<double>(usable) < kClearlySmaller * static_cast<double>(config.l2.size))
    sentences.push_back(fmt::format("Each slice of L2 has whole sets, so l2.size acts as {}.", size(usable)));
  return sentences;
}

}  // namespace warpsim::config
