// NVIDIA's compiler as a library. Unlike nvcc, it needs no compiler for the host.
#pragma once

#include <filesystem>
#include <string>

namespace warpsim::runtime {

/// The cubin of the device code `source`, whose includes lie in `headers`. Throws InputError if NVRTC is
/// missing or fails.
std::string compile_with_nvrtc(const std::string& source, const std::filesystem::path& headers,
                               unsigned architecture);

}  // namespace warpsim::runtime
