// Stubs for the libraries of NVIDIA's that have no stand-in. They are made for each program from the names
// that it imports, so they cover any version of a library, whether or not this machine has it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::tracing {

/// Builds, in `folder`, a library in place of each such one that an executable in `command` links. Its calls
/// that only make or set up handles succeed, and the others end the run with an error that names them.
std::vector<std::filesystem::path> build_refusing_stubs(const std::vector<std::string>& command,
                                                        const std::filesystem::path& folder);

}  // namespace warpsim::tracing
