#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "sim/trace/accel_sim/header.hpp"
#include "sim/trace/accel_sim/site_table.hpp"
#include "sim/trace/accel_sim/spill.hpp"
#include "sim/trace/writer.hpp"

namespace warpsim::trace::accel_sim {

// In the spill, a warp is a record for each step, and a zero. A step is its site's number plus 1, shifted
// left by two and with these flags; then the masks that they announce; then its addresses, if it has any.
inline constexpr unsigned kSpillChangesActive = 1, kSpillIsGuarded = 2;
// Addresses are a byte that says whether they have one stride, the first, and that stride or each difference.

/// One .traceg file, read to its end.
struct KernelFile {
  /// Throws InputError, naming the file and the line.
  explicit KernelFile(const std::filesystem::path& path);

  Header header;  // with the kernel's code
  SiteTable sites;
  std::vector<std::uint32_t> pcs;  // by site
  Spill spill;
  std::vector<std::uint32_t> blocks;    // in the file's order
  std::vector<Spill::Position> starts;  // of the warps of each of those
};

/// Records the blocks of the writer's latest launch.
void record_blocks(KernelFile& file, TraceWriter& writer);

}  // namespace warpsim::trace::accel_sim
