// The kernels that stand in for those of NVIDIA's libraries are compiled when first needed, and then kept.
#pragma once

#include <string>

namespace warpsim::tracing {

/// The cubin of `source`, which may include the files of frontend/libraries/kernels. It is kept in the
/// user's cache folder, if that can be written. Throws InputError if nvcc is missing or fails.
std::string compiled_kernel(const std::string& source, unsigned architecture);

}  // namespace warpsim::tracing
