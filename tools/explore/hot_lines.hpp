// Which source lines cost a kernel the most cycles, and why.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/metrics/result.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::explore {

struct HotLine {
  std::string file;  // empty without line information, where each instruction stands alone
  unsigned line = 0;
  std::string source;  // empty if the file cannot be found
  std::string sass;    // of its costliest instruction
  unsigned pc = 0;     // of that instruction
  /// The line's share of the warps' stall cycles, scaled to the kernel's cycles without the launch overhead.
  double cycles = 0, share = 0;
  std::map<std::string, double> cycles_by_reason;
  std::string why;
  std::string place;
};

/// "gemm.cu:9", or "pc 0x1a0" without line information.
std::string place_of(const trace::Kernel& kernel, std::size_t pc);

/// `launches` ran `kernel` with gpu::Options::profile_code. A wait for a load or at a barrier counts for the
/// load or barrier, not for the instruction that was kept waiting. The costliest line is first.
std::vector<HotLine> hot_lines(const trace::Kernel& kernel,
                               std::span<const metrics::KernelResult* const> launches, std::size_t most,
                               std::span<const std::filesystem::path> source_folders);

}  // namespace warpsim::explore
