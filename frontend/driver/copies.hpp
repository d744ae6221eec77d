// The driver's description of a copy and the runtime's, each from the other.
#pragma once

#include "frontend/driver/call.hpp"

namespace warpsim::driver {

cudaMemcpy3DParms to_runtime(const CUDA_MEMCPY3D& copy);
CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& copy);

}  // namespace warpsim::driver
