#pragma once

#include <filesystem>
#include <vector>

#include "validation/accuracy/measurement.hpp"

namespace warpsim::validation {

/// Gives kernels that are named by their symbols in `executable` the name and SASS hash that a trace would.
/// It decodes them, but runs nothing.
void identify_kernels(const std::filesystem::path& executable, std::vector<MeasuredKernel>& kernels);

}  // namespace warpsim::validation
