// Describing the device.
#include <cstdio>

#include "frontend/driver/call.hpp"
#include "frontend/runtime/context.hpp"
#include "sim/isa/architectures.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

cudaDeviceProp properties_of(CUdevice device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_call(Needs::Init, [&] {
    require(device != nullptr);
    require_device(ordinal);
    *device = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require(name != nullptr && length > 0);
    std::snprintf(name, length, "%s", properties_of(device).name);
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driver_call(Needs::Init, [&] { deref(uuid) = properties_of(device).uuid; });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_call(Needs::Init, [&] { deref(bytes) = properties_of(device).totalGlobalMem; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    deref(major) = properties_of(device).major;
    deref(minor) = properties_of(device).minor;
  });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    relay(cudaDeviceGetAttribute, value, attribute, device);
    // The runtime has no names for these.
    if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) *value = 1;
    if (attribute == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
      *value = isa::architecture(runtime::context().gpu.architecture).has_tma ? 1 : 0;
  });
}
