// A config as CUDA describes it to a program.
#pragma once

#include "sim/config/config.hpp"
#include "tools/runtime/cuda.hpp"

namespace warpsim::runtime {

cudaDeviceProp device_properties(const config::Config& gpu);
int device_attribute(const config::Config& gpu, cudaDeviceAttr attribute);

}  // namespace warpsim::runtime
