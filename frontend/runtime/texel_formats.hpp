// From CUDA's names for the formats of texels to the emulator's. Block-compressed and packed ones are
// refused.
#pragma once

#include "frontend/runtime/cuda.hpp"
#include "sim/emulator/textures/texture.hpp"

namespace warpsim::runtime {

emulator::TexelFormat texel_format(const cudaChannelFormatDesc& channels);
emulator::TexelFormat texel_format(cudaResourceViewFormat format);

}  // namespace warpsim::runtime
