// The CUDA runtime's own declarations, which the stand-in exports, and how its calls fail.
#pragma once

#define CUDA_ENABLE_DEPRECATED
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <cstdint>

namespace warpsim::runtime {

/// An error that the real runtime would return too. The program decides what to do about it.
struct CudaError {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw CudaError{otherwise};
}

/// For a call that another is made of.
inline void check(cudaError_t result) { require(result == cudaSuccess, result); }

/// What a pointer argument that must not be null points at.
template <class T>
T& deref(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Writes a result that the caller may decline with a null pointer.
template <class T, class Value>
void set_if_wanted(T* pointer, const Value& value) {
  if (pointer != nullptr) *pointer = value;
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// What a device's number meant before CUDA 13, where both APIs now take a location.
template <class Location>
Location location_of(int device) {
  const auto type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  return {static_cast<decltype(Location::type)>(type), device};
}

using Address = std::uint64_t;

inline Address to_address(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* to_pointer(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): device addresses are numbers
}

}  // namespace warpsim::runtime
