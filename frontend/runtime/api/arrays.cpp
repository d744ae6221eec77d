// Making, describing and freeing CUDA arrays.
#include "frontend/runtime/api.hpp"
#include "frontend/runtime/array.hpp"

using namespace warpsim::runtime;

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, cudaExtent extent,
                              unsigned flags) {
  return api([&] { create<Array>(array, ArrayShape{deref(channels), extent, flags}); });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  return api([&] {
    if (handle == nullptr) return;
    const Array& array = Array::from(handle);
    if (!array.is_level) delete &array;
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* channels,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
  return api([&] { create<MipmappedArray>(array, ArrayShape{deref(channels), extent, flags}, levels); });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t handle,
                                       unsigned level) {
  return api([&] {
    const auto& levels = MipmappedArray::from(const_cast<cudaMipmappedArray_t>(handle)).levels;
    require(level < levels.size());
    deref(array) = levels[level]->handle();
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t handle) {
  return api([&] {
    if (handle != nullptr) delete &MipmappedArray::from(handle);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api([&] {
    const ArrayShape& shape = Array::from(array).shape;
    set_if_wanted(channels, shape.channels);
    set_if_wanted(extent, shape.extent);
    set_if_wanted(flags, shape.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* channels, cudaArray_const_t array) {
  return api([&] { deref(channels) = Array::of(array).shape.channels; });
}
