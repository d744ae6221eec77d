// A whole trace as text, to read, search or edit: unlike a typed trace it has every step of every warp, and
// loses nothing. docs/text-traces.md describes it.
#pragma once

#include <filesystem>
#include <string_view>

#include "sim/trace/reader.hpp"

namespace warpsim::trace::listing {

inline constexpr std::string_view kTitle = "warpsim listing";
inline constexpr unsigned kFormatVersion = 1;
inline constexpr std::string_view kSpaceNames[] = {"global", "shared", "local", "constant"};

void write(const TraceReader& trace, const std::filesystem::path& path);

bool recognises(const std::filesystem::path& path);
/// Writes the listing at `path` as the trace file `trace`. Throws InputError, naming the line.
void import(const std::filesystem::path& path, const std::filesystem::path& trace);

}  // namespace warpsim::trace::listing
