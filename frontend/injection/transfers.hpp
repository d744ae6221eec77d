// The driver's copies and fills, as commands of the timeline.
#pragma once

#include <cuda.h>

#include <optional>

#include "sim/trace/program.hpp"

namespace warpsim::injection {

// Each gives nothing for work that leaves the GPU's memory alone.
std::optional<trace::Command> copy_command(CUdeviceptr destination, CUdeviceptr source, std::size_t bytes);
std::optional<trace::Command> copy_command(const CUDA_MEMCPY2D& copy);
std::optional<trace::Command> copy_command(const CUDA_MEMCPY3D& copy);
std::optional<trace::Command> fill_command(CUdeviceptr destination, std::size_t bytes);

}  // namespace warpsim::injection
