// What all views call states, pipes, warps and instructions.
#pragma once

#include <string>
#include <string_view>

#include "sim/metrics/timeline.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::views {

inline const metrics::StallInfo& info(metrics::Stall state) {
  return metrics::kStalls[static_cast<std::size_t>(state)];
}

/// Never a digit or a space.
char letter(metrics::Stall state);
/// Empty for an instruction that needs no pipe.
std::string_view name(metrics::PipeGroup pipe);
std::string name(const metrics::WarpTimeline& warp);
/// "FFMA" of "@P0 FFMA.FTZ R0, R1, R2, R3".
std::string_view opcode(const trace::CodeLine& line);

/// Sentences on what the timeline's window and its limit on blocks left out.
std::string describe_window(const metrics::Timeline& timeline);
std::string describe_block_limit(const metrics::Timeline& timeline, std::uint64_t blocks);

}  // namespace warpsim::views
