#include "frontend/runtime/texture_limits.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/trace/texel_access.hpp"

namespace warpsim::runtime {

void set_texture_limits(cudaDeviceProp& device) {
  const auto set = [](auto& limit, std::initializer_list<int> sizes) { std::ranges::copy(sizes, limit); };
  device.textureAlignment = kTextureAlignment;
  device.texturePitchAlignment = trace::TexelAccess::kPitchUnit;
  device.maxTexture1D = 131072;
  device.maxTexture1DMipmap = 32768;
  set(device.maxTexture2D, {131072, 65536});
  set(device.maxTexture2DMipmap, {32768, 32768});
  set(device.maxTexture2DLinear, {131072, 65000, 2097120});
  set(device.maxTexture2DGather, {32768, 32768});
  set(device.maxTexture3D, {16384, 16384, 16384});
  set(device.maxTexture3DAlt, {8192, 8192, 32768});
  device.maxTextureCubemap = 32768;
  set(device.maxTexture1DLayered, {32768, 2048});
  set(device.maxTexture2DLayered, {32768, 32768, 2048});
  set(device.maxTextureCubemapLayered, {32768, 2046});
  device.maxSurface1D = 32768;
  set(device.maxSurface2D, {131072, 65536});
  set(device.maxSurface3D, {16384, 16384, 16384});
  set(device.maxSurface1DLayered, {32768, 2048});
  set(device.maxSurface2DLayered, {32768, 32768, 2048});
  device.maxSurfaceCubemap = 32768;
  set(device.maxSurfaceCubemapLayered, {32768, 2046});
  device.surfaceAlignment = kTextureAlignment;
}

const cudaDeviceProp& texture_limits() {
  static const cudaDeviceProp limits = [] {
    cudaDeviceProp device{};
    set_texture_limits(device);
    return device;
  }();
  return limits;
}

int texture_limit(cudaDeviceAttr attribute) {
  const cudaDeviceProp& most = texture_limits();
  // The attributes of a limit's dimensions have consecutive numbers.
  const std::pair<cudaDeviceAttr, std::span<const int>> limits[] = {
      {cudaDevAttrMaxTexture1DWidth, {&most.maxTexture1D, 1}},
      {cudaDevAttrMaxTexture1DLinearWidth, {&kMaxLinearWidthAttribute, 1}},
      {cudaDevAttrMaxTexture1DMipmappedWidth, {&most.maxTexture1DMipmap, 1}},
      {cudaDevAttrMaxTexture2DWidth, most.maxTexture2D},
      {cudaDevAttrMaxTexture2DMipmappedWidth, most.maxTexture2DMipmap},
      {cudaDevAttrMaxTexture2DLinearWidth, most.maxTexture2DLinear},
      {cudaDevAttrMaxTexture2DGatherWidth, most.maxTexture2DGather},
      {cudaDevAttrMaxTexture3DWidth, most.maxTexture3D},
      {cudaDevAttrMaxTexture3DWidthAlt, most.maxTexture3DAlt},
      {cudaDevAttrMaxTextureCubemapWidth, {&most.maxTextureCubemap, 1}},
      {cudaDevAttrMaxTexture1DLayeredWidth, most.maxTexture1DLayered},
      {cudaDevAttrMaxTexture2DLayeredWidth, most.maxTexture2DLayered},
      {cudaDevAttrMaxTextureCubemapLayeredWidth, most.maxTextureCubemapLayered},
      {cudaDevAttrMaxSurface1DWidth, {&most.maxSurface1D, 1}},
      {cudaDevAttrMaxSurface2DWidth, most.maxSurface2D},
      {cudaDevAttrMaxSurface3DWidth, most.maxSurface3D},
      {cudaDevAttrMaxSurface1DLayeredWidth, most.maxSurface1DLayered},
      {cudaDevAttrMaxSurface2DLayeredWidth, most.maxSurface2DLayered},
      {cudaDevAttrMaxSurfaceCubemapWidth, {&most.maxSurfaceCubemap, 1}},
      {cudaDevAttrMaxSurfaceCubemapLayeredWidth, most.maxSurfaceCubemapLayered}};
  for (const auto& [first, values] : limits) {
    if (const unsigned index = attribute - first; index < values.size()) return values[index];
  }
  return 0;
}

}  // namespace warpsim::runtime
