// A config as CUDA describes it to a program.
#pragma once

#include "frontend/runtime/cuda.hpp"
#include "sim/config/config.hpp"

namespace warpsim::runtime {

cudaDeviceProp device_properties(const config::Config& gpu);
int device_attribute(const config::Config& gpu, cudaDeviceAttr attribute);

}  // namespace warpsim::runtime
