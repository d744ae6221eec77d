// Choosing, describing, setting up and waiting for the device. There is one.
#include <array>
#include <cstdio>
#include <string_view>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/l2_settings.hpp"
#include "frontend/runtime/profiler.hpp"
#include "frontend/runtime/properties.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim::runtime;

namespace {

unsigned device_flags = 0;

/// Indexed by cudaLimit, with the driver's defaults. Those of L2 follow them, and are kept elsewhere.
std::array<size_t, cudaLimitMaxL2FetchGranularity> limits{1 << 10, 8448 << 10, 8 << 20, 0, 2048};

size_t& limit_of(cudaLimit limit) {
  require(static_cast<size_t>(limit) < limits.size() && limit != cudaLimitDevRuntimeSyncDepth,
          cudaErrorUnsupportedLimit);
  return limits[limit];
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) {
  return api([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return api_without_driver([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return api([&] { deref(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return api([&] { deref(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return api([&] {
    require_device(device);
    context();
  });
}

cudaError_t cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return cudaSetDevice(device);
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) { return cudaGetDevice(device); }

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return api([&] {
    for (int index = 0; index < count; ++index) require_device(deref(devices + index));
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return api([&] {
    require_device(device);
    deref(properties) = device_properties(context().gpu);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return api([&] {
    require_device(device);
    deref(value) = device_attribute(context().gpu, attribute);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int length, int device) {
  return api([&] {
    require_device(device);
    require(length > 0);
    std::snprintf(&deref(id), length, "0000:00:00.0");
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return api([&] {
    require(std::string_view(&deref(id)).find_first_not_of("0:.") == std::string_view::npos,
            cudaErrorInvalidDevice);
    deref(device) = 0;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return api([&] {
    require_device(device);
    require_device(peer);
    deref(can_access) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return api([] { throw CudaError{cudaErrorInvalidDevice}; });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) { return cudaDeviceEnablePeerAccess(peer, 0); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api([&] {
    require((flags & ~cudaDeviceMask) == 0);
    device_flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api([&] { deref(flags) = device_flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&] {
    if (is_l2_limit(limit)) return set_l2_limit(limit, value);
    if (limit == cudaLimitMallocHeapSize) return require(context().device.set_heap_bytes(value));
    limit_of(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return api([&] {
    if (limit == cudaLimitMallocHeapSize) {
      deref(value) = context().device.heap_bytes();
    } else {
      deref(value) = is_l2_limit(limit) ? l2_limit(limit) : limit_of(limit);
    }
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api([&] { context().modules.cache_preference = checked(preference); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return api([&] { deref(preference) = context().modules.cache_preference; });
}

// The width of the banks has been fixed since Maxwell.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) { return cudaSuccess; }

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return api([&] { deref(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  set_if_wanted(least, kLeastPriority);
  set_if_wanted(greatest, kGreatestPriority);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  return api([] {
    forbid_during_capture();
    context().host_waits_for_all();
  });
}

cudaError_t cudaDeviceReset() {
  return api([] {
    context().host_waits_for_all();
    context().memory.release_all();
    context().modules.reset();
    l2_settings() = {.resets = l2_settings().resets + 1};
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api([] { ++l2_settings().resets; });
}

#pragma GCC visibility push(default)
extern "C" cudaError_t cudaProfilerStart() {
  return api([] { set_profiling(true); });
}
extern "C" cudaError_t cudaProfilerStop() {
  return api([] { set_profiling(false); });
}
#pragma GCC visibility pop
