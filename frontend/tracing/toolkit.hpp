// Where NVIDIA's tools are.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::tracing {

/// nvcc, ptxas, nvlink, nvdisasm or cuobjdump: from what set-up installed, then PATH, then /usr/local/cuda.
/// Throws InputError if it is in none of them.
std::filesystem::path find_tool(std::string_view name);

/// The executable that a shell would run for `word`. Empty if there is none.
std::filesystem::path find_program(const std::string& word);

/// A library: from what set-up installed, then from a toolkit. Failing those, its name, for the loader.
std::filesystem::path find_cupti();
std::filesystem::path find_nvrtc();

/// CUTLASS's include folders; none if set-up did not install it.
std::vector<std::filesystem::path> cutlass_includes();

}  // namespace warpsim::tracing
