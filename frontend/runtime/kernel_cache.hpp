// The kernels that stand in for those of NVIDIA's libraries are compiled when first needed, and then kept.
#pragma once

#include <string>

namespace warpsim::runtime {

/// The cubin of `source`, which may include the files of frontend/libraries/kernels. It is kept in the
/// user's cache folder, if that can be written. Throws InputError if NVRTC is missing or fails.
std::string compiled_kernel(const std::string& source, unsigned architecture);

}  // namespace warpsim::runtime
