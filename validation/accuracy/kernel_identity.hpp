#pragma once

#include <filesystem>
#include <vector>

#include "validation/accuracy/measurement.hpp"

namespace warpsim::validation {

/// Gives kernels that are named by their symbols in `executable` the name and SASS hash that a trace would.
/// It decodes them, but runs nothing.
void identify_kernels(const std::filesystem::path& executable, std::vector<MeasuredKernel>& kernels);

/// A hash of each captured launch's machine code. It needs no decoding, which would hold up the GPU's
/// machine.
std::vector<std::string> captured_code_hashes(const std::filesystem::path& capture);

/// Gives the kernels those hashes. Throws InputError unless they are the capture's launches.
void identify_captured_kernels(const std::filesystem::path& capture, std::vector<MeasuredKernel>& kernels);

}  // namespace warpsim::validation
