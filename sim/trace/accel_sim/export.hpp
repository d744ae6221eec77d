#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "sim/trace/reader.hpp"

namespace warpsim::trace::accel_sim {

/// Writes kernelslist.g and a file for each launch into `folder`, in the form that every release of Accel-Sim
/// reads, and returns sentences on what that form cannot say. Throws InputError, with `folder` as it was, for
/// code that Accel-Sim cannot run, or if the folder holds traces that warpsim did not write.
std::set<std::string> export_trace(const TraceReader& trace, const std::filesystem::path& folder);

}  // namespace warpsim::trace::accel_sim
