// Making arrays, textures and surfaces, which live until the program ends.
#pragma once

#include <algorithm>

#include "harness.cuh"

/// Fills an array of any shape from tightly packed texels.
inline void upload(cudaArray_t array, const void* texels) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  cuda_check(cudaArrayGetInfo(&format, &extent, nullptr, array));
  extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
  const size_t pitch = extent.width * (format.x + format.y + format.z + format.w) / 8;
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {const_cast<void*>(texels), pitch, extent.width, extent.height};
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  cuda_check(cudaMemcpy3D(&copy));
}

inline cudaResourceDesc in_array(cudaArray_t array) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}

template <class T>
cudaResourceDesc in_array(const std::vector<T>& texels, cudaExtent extent, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaArray_t array = nullptr;
  cuda_check(cudaMalloc3DArray(&array, &format, extent, flags));
  upload(array, texels.data());
  return in_array(array);
}

/// `texels(level)` gives those of each level.
template <class Texels>
cudaResourceDesc in_mipmap(cudaChannelFormatDesc format, cudaExtent extent, unsigned levels, unsigned flags,
                           Texels texels) {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  cuda_check(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags));
  for (unsigned level = 0; level < levels; ++level) {
    cudaArray_t array = nullptr;
    cuda_check(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    upload(array, texels(level).data());
  }
  return resource;
}

template <class T>
cudaResourceDesc in_linear(T* texels, size_t count) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<T>(), count * sizeof(T)};
  return resource;
}

template <class T>
cudaResourceDesc in_rows(T* texels, size_t width, size_t height) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<T>(), width, height, width * sizeof(T)};
  return resource;
}

/// Clamps, and blends any mipmap levels as it does texels.
inline cudaTextureDesc sampling(cudaTextureFilterMode filter = cudaFilterModePoint,
                                cudaTextureReadMode read = cudaReadModeElementType) {
  cudaTextureDesc result{{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}, filter, read};
  result.mipmapFilterMode = filter;
  result.maxMipmapLevelClamp = 16;
  return result;
}

inline cudaTextureObject_t texture_of(const cudaResourceDesc& resource,
                                      const cudaTextureDesc& how = sampling(),
                                      const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t texture = 0;
  cuda_check(cudaCreateTextureObject(&texture, &resource, &how, view));
  return texture;
}

inline cudaSurfaceObject_t surface_of(const cudaResourceDesc& resource) {
  cudaSurfaceObject_t surface = 0;
  cuda_check(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}
