// A trace as it would be if some accesses were coalesced and free of bank conflicts.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "sim/trace/reader.hpp"
#include "sim/trace/step.hpp"

namespace warpsim::explore {

/// PCs, by the sass_hash of their kernel.
using Sites = std::map<std::string, std::set<std::uint32_t>>;

/// Writes a copy of `trace` in which the lanes of each access to `space` at `sites` touch consecutive bytes.
void write_mended(const trace::TraceReader& trace, const Sites& sites, trace::Space space,
                  const std::filesystem::path& file);

}  // namespace warpsim::explore
