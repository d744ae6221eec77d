// CUDA arrays: device memory in the tiled layout that textures and surfaces read.
#pragma once

#include <memory>
#include <vector>

#include "frontend/runtime/handle.hpp"
#include "sim/emulator/textures/texture.hpp"

namespace warpsim::runtime {

struct ArrayShape {
  cudaChannelFormatDesc channels;
  cudaExtent extent;  // 0 in the dimensions that it lacks; the depth counts any layers and faces
  unsigned flags;

  bool is_layered() const { return (flags & cudaArrayLayered) != 0; }
  bool is_cube() const { return (flags & cudaArrayCubemap) != 0; }
  /// As fetches must name it: to them, a plain 1D array is a plane of one row.
  isa::Geometry geometry() const;
};

class Array : public HasHandle<Array, cudaArray_t, cudaErrorInvalidResourceHandle> {
 public:
  /// A level belongs to its mipmapped array.
  explicit Array(const ArrayShape& shape, bool is_level = false);
  ~Array();

  static Array& of(cudaArray_const_t handle) { return from(const_cast<cudaArray_t>(handle)); }

  const ArrayShape shape;
  const emulator::TexelFormat format;
  const bool is_level;
  const emulator::Image image;
};

class MipmappedArray
    : public HasHandle<MipmappedArray, cudaMipmappedArray_t, cudaErrorInvalidResourceHandle> {
 public:
  /// It has at least one level, and none after the one of a single texel.
  MipmappedArray(ArrayShape shape, unsigned wanted_levels);

  std::vector<std::unique_ptr<Array>> levels;
};

}  // namespace warpsim::runtime
