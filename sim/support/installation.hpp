// Where warpsim's own files are. A build folder is laid out like an installation:
//   PREFIX/bin/warpsim, PREFIX/lib/warpsim/ and PREFIX/share/warpsim/.
#pragma once

#include <filesystem>

namespace warpsim::installation {

/// Names the prefix for a program that does not lie in PREFIX/bin, such as a traced one.
inline constexpr const char* kPrefixVariable = "WARPSIM_PREFIX";

std::filesystem::path running_executable();
std::filesystem::path prefix();

/// In lib/warpsim: a library that is loaded into programs, or NVIDIA's tools under `tools/`.
std::filesystem::path library(const std::filesystem::path& name = {});
/// In share/warpsim, by its path in the source tree, such as `lessons` or `validation/empty.cu`.
std::filesystem::path data(const std::filesystem::path& name = {});

}  // namespace warpsim::installation
