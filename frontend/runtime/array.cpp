#include "frontend/runtime/array.hpp"

#include <algorithm>

#include "frontend/runtime/texel_formats.hpp"
#include "frontend/runtime/texture_limits.hpp"
#include "sim/emulator/textures/cube.hpp"
#include "sim/support/error.hpp"

namespace warpsim::runtime {
namespace {

using emulator::kCubeFaces;
using isa::Geometry;

bool fits_limits(const ArrayShape& shape, bool is_mipmapped) {
  const cudaDeviceProp& most = texture_limits();
  const auto [width, height, depth] = shape.extent;
  const auto within = [&](std::size_t x, std::size_t y, std::size_t z) {
    return width <= x && height <= y && depth <= z;
  };
  const auto within_box = [&](const int(&box)[3]) { return within(box[0], box[1], box[2]); };
  if ((shape.flags & cudaArrayTextureGather) != 0) {
    return height != 0 && !shape.is_layered() && !shape.is_cube() &&
           within(most.maxTexture2DGather[0], most.maxTexture2DGather[1], 0);
  }
  if (shape.is_cube()) {
    return width == height && depth != 0 && depth % kCubeFaces == 0 &&
           within(most.maxTextureCubemap, height,
                  shape.is_layered() ? most.maxTextureCubemapLayered[1] : kCubeFaces);
  }
  if (shape.is_layered()) return depth != 0 && within_box(most.maxTexture2DLayered);
  const bool is_surface = (shape.flags & cudaArraySurfaceLoadStore) != 0;
  if (depth != 0)
    return height != 0 &&
           (within_box(most.maxTexture3D) || (!is_surface && within_box(most.maxTexture3DAlt)));
  if (is_mipmapped) return within(most.maxTexture2DMipmap[0], most.maxTexture2DMipmap[1], 0);
  return within(height == 0 && is_surface ? most.maxSurface1D : most.maxTexture2D[0], most.maxTexture2D[1],
                0);
}

void check_array_shape(const ArrayShape& shape, bool is_mipmapped) {
  if ((shape.flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    throw InputError(
        "the program makes a sparse array, or one with deferred mapping, which is not supported");
  constexpr unsigned kFlags = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                              cudaArrayTextureGather | cudaArrayColorAttachment;
  require((shape.flags & ~kFlags) == 0 && shape.extent.width != 0 && fits_limits(shape, is_mipmapped));
}

emulator::Image allocate_image(const ArrayShape& shape, std::uint32_t texel_bytes) {
  const auto side = [](std::size_t size) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(size, 1));
  };
  const bool is_volume = shape.geometry() == Geometry::Volume;
  const std::uint32_t depth = side(shape.extent.depth);
  emulator::Image image{.layout = is_volume ? trace::TexelLayout::TiledVolume : trace::TexelLayout::Tiled,
                        .texel_bytes = texel_bytes,
                        .size = {side(shape.extent.width), side(shape.extent.height), is_volume ? depth : 1},
                        .layers = is_volume ? 1 : depth};
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, image.bytes());
  require(error == cudaSuccess, error);
  image.address = to_address(memory);
  return image;
}

}  // namespace

Geometry ArrayShape::geometry() const {
  if (is_cube()) return Geometry::Cube;
  if (is_layered()) return extent.height == 0 ? Geometry::Line : Geometry::Plane;
  return extent.depth == 0 ? Geometry::Plane : Geometry::Volume;
}

Array::Array(const ArrayShape& shape, bool is_level)
    : shape(shape), format(texel_format(shape.channels)), is_level(is_level), image([&] {
        check_array_shape(shape, is_level);
        return allocate_image(shape, format.bytes());
      }()) {}

Array::~Array() { cudaFree(to_pointer(image.address)); }

MipmappedArray::MipmappedArray(ArrayShape shape, unsigned wanted_levels) {
  const auto halve = [](std::size_t& size) { return size > 1 && (size /= 2) != 0; };
  for (bool shrinks = true; shrinks && levels.size() < std::max(wanted_levels, 1U);) {
    levels.push_back(std::make_unique<Array>(shape, true));
    shrinks = halve(shape.extent.width);
    shrinks |= halve(shape.extent.height);
    shrinks |= shape.geometry() == Geometry::Volume && halve(shape.extent.depth);
  }
}

}  // namespace warpsim::runtime
