// From the descriptions that a program gives to what the emulator samples, with CUDA's checks.
#pragma once

#include <optional>

#include "frontend/runtime/cuda.hpp"
#include "sim/emulator/textures/texture.hpp"

namespace warpsim::runtime {

struct TextureDescription {
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  std::optional<cudaResourceViewDesc> view;
};

emulator::Texture make_texture(const TextureDescription& description);
emulator::Texture make_surface(const cudaResourceDesc& resource);

}  // namespace warpsim::runtime
