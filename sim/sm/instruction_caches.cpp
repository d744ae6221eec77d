#include "sim/sm/instruction_caches.hpp"

#include "sim/support/bits.hpp"

namespace warpsim::sm {
namespace {

constexpr unsigned kLineBytes = InstructionCaches::kInstructionsPerLine * isa::kInstructionBytes;

// Where the code runs straight on, the line before has prefetched all but the furthest of these.
template <class Request>
void fetch_ahead(std::uint64_t line, unsigned depth, std::uint64_t lines, bool follows_on, Request request) {
  for (unsigned ahead = follows_on ? std::max(depth, 1U) : 1; ahead <= depth && line + ahead < lines;
       ++ahead) {
    request(static_cast<std::uint32_t>(line + ahead));
  }
}

}  // namespace

InstructionCaches::InstructionCaches(const config::Fetch& config, unsigned sub_cores)
    : config_(config),
      l0_(sub_cores, {ReadOnlyCache(config.l0.size / kLineBytes)}),
      l1_{ReadOnlyCache(config.l1.size / kLineBytes)} {}

Cycle InstructionCaches::line_ready_at(unsigned sub_core, const RunningKernel& kernel, std::uint32_t line,
                                       bool follows_on, Cycle now) {
  const Code code{std::uint64_t{kernel.code_number} << 32,
                  divide_up(kernel.code->instructions.size(), kInstructionsPerLine)};
  Level& l0 = l0_[sub_core];
  const Cycle ready = from_l0(l0, code, line, follows_on, now);
  fetch_ahead(line, config_.l0.prefetch, code.lines, follows_on,
              [&](std::uint32_t next) { from_l0(l0, code, next, true, now); });
  return ready;
}

Cycle InstructionCaches::from_l0(Level& l0, const Code& code, std::uint32_t line, bool follows_on,
                                 Cycle now) {
  return l0.cache.ready_at(code.first_line + line, [&] {
    const Cycle in_l1 = from_l1(code.first_line + line, now);
    fetch_ahead(line, config_.l1.prefetch, code.lines, follows_on,
                [&](std::uint32_t next) { from_l1(code.first_line + next, now); });
    return std::max(l0.misses.reserve(now, config_.l0.miss_interval), in_l1) + config_.l0.miss_latency;
  });
}

Cycle InstructionCaches::from_l1(std::uint64_t line, Cycle now) {
  return l1_.cache.ready_at(
      line, [&] { return l1_.misses.reserve(now, config_.l1.miss_interval) + config_.l1.miss_latency; });
}

}  // namespace warpsim::sm
