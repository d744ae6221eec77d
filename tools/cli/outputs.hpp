#pragma once

#include <filesystem>
#include <vector>

namespace warpsim::cli {

/// For before the work, so that a slip costs neither that nor a file. Throws InputError if an output cannot
/// be written, is named twice, is one of the inputs or looks like source. Empty paths are left out.
void check_outputs(const std::vector<std::filesystem::path>& outputs,
                   const std::vector<std::filesystem::path>& inputs);

}  // namespace warpsim::cli
