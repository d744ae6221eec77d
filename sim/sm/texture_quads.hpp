// How the quads of a texture or surface instruction pass through the L1.
#pragma once

#include <span>
#include <vector>

#include "sim/memory/coalescer.hpp"
#include "sim/trace/texel_access.hpp"
#include "sim/trace/warp_cursor.hpp"

namespace warpsim::sm {

/// A wavefront is one bilinear step of one quad, or the part of it that has no conflict in tags or banks.
/// With whole numbers for coordinates, it can hold two quads.
unsigned texture_wavefronts(const trace::TexelAccess& texels, std::span<const trace::AccessView> taps,
                            bool has_whole_coordinates);

/// As Nsight Compute counts them: anew for each quad, or each pair of quads.
unsigned looked_up_sectors(std::span<const trace::AccessView> taps, bool has_whole_coordinates);

/// Appends each line that the taps touch, once.
void add_texture_lines(const trace::TexelAccess& texels, std::span<const trace::AccessView> taps,
                       std::vector<memory::LineAccess>& lines);

}  // namespace warpsim::sm
