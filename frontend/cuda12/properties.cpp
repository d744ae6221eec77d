// cudaDeviceProp as CUDA 12 lays it out: CUDA 13 took some members out of its middle, and added others at its
// end.
#include <cstddef>
#include <cstring>

#include "frontend/cuda12/version.hpp"
#include "sim/support/bits.hpp"

namespace {

constexpr size_t kBytes = 1032;

/// Copies runs of members, and puts between them those that CUDA 12 has too.
class Layout {
 public:
  explicit Layout(void* to) : to_(static_cast<char*>(to)) {}

  /// The members from `first` to `last`, which lie together in both versions.
  template <class First, class Last>
  void copy(const First& first, const Last& last) {
    const auto* start = reinterpret_cast<const char*>(&first);
    const size_t bytes = reinterpret_cast<const char*>(&last + 1) - start;
    written_ = warpsim::round_up(written_, alignof(First));
    std::memcpy(to_ + written_, start, bytes);
    written_ += bytes;
  }

  void add(cudaDeviceAttr attribute) {
    int value = 0;
    cudaDeviceGetAttribute(&value, attribute, 0);
    copy(value, value);
  }

 private:
  char* to_;
  size_t written_ = 0;
};

}  // namespace

WARPSIM_CUDA12(cudaGetDeviceProperties_v2)(void* properties, int device) {
  cudaDeviceProp all{};
  const cudaError_t error = cudaGetDeviceProperties(properties != nullptr ? &all : nullptr, device);
  if (properties == nullptr || error != cudaSuccess) return error;
  std::memset(properties, 0, kBytes);
  Layout layout(properties);
  layout.copy(all.name, all.maxGridSize);
  layout.add(cudaDevAttrClockRate);
  layout.copy(all.totalConstMem, all.texturePitchAlignment);
  layout.add(cudaDevAttrGpuOverlap);
  layout.copy(all.multiProcessorCount, all.multiProcessorCount);
  layout.add(cudaDevAttrKernelExecTimeout);
  layout.copy(all.integrated, all.canMapHostMemory);
  layout.add(cudaDevAttrComputeMode);
  layout.copy(all.maxTexture1D, all.maxTexture1DMipmap);
  layout.add(cudaDevAttrMaxTexture1DLinearWidth);
  layout.copy(all.maxTexture2D, all.maxSurfaceCubemapLayered);
  layout.copy(all.surfaceAlignment, all.unifiedAddressing);
  layout.add(cudaDevAttrMemoryClockRate);
  layout.copy(all.memoryBusWidth, all.localL1CacheSupported);
  layout.copy(all.sharedMemPerMultiprocessor, all.hostNativeAtomicSupported);
  layout.add(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  layout.copy(all.pageableMemoryAccess, all.cooperativeLaunch);
  layout.add(cudaDevAttrReserved96);  // cooperativeMultiDeviceLaunch
  layout.copy(all.sharedMemPerBlockOptin, all.unifiedFunctionPointers);
  return cudaSuccess;
}
