// Stands in for NVML, with the queries that programs make before they start work. Its header comes with the
// driver and not with the compiler, so the few types that are needed are declared here.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <cstdint>
#include <string>
#include <string_view>

using Result = int;
constexpr Result kSuccess = 0, kInvalidArgument = 2, kNotSupported = 3, kNotFound = 6, kInsufficientSize = 7;

constexpr unsigned kMemoryClock = 2;
constexpr std::string_view kUuid = "GPU-00000000-0000-0000-0000-000000000000";
constexpr std::string_view kDriverVersion = "580.65.06";  // the first for CUDA 13

struct Memory {
  std::uint64_t total, free, used;
};

struct MemoryV2 {
  unsigned version;
  std::uint64_t total, reserved, free, used;
};

struct PciInfo {
  char legacy_bus_id[16];
  unsigned domain, bus, device, device_id, subsystem_id;
  char bus_id[32];
};

using Device = const void*;

namespace {

const char kOnlyDevice = 0;

template <class Value, class Given>
Result answer(Value* result, const Given& value, Device device = &kOnlyDevice) {
  if (result == nullptr || device != &kOnlyDevice) return kInvalidArgument;
  *result = value;
  return kSuccess;
}

Result answer_text(char* result, unsigned room, std::string_view text, Device device = &kOnlyDevice) {
  if (result == nullptr || device != &kOnlyDevice) return kInvalidArgument;
  if (room <= text.size()) return kInsufficientSize;
  result[text.copy(result, room)] = '\0';
  return kSuccess;
}

// Unlike the runtime's calls, the driver's make no context current.
int attribute(CUdevice_attribute name) {
  int value = 0;
  cuInit(0);
  cuDeviceGetAttribute(&value, name, 0);
  return value;
}

Memory memory() {
  size_t free = 0, total = 0;
  cudaMemGetInfo(&free, &total);
  return {total, free, total - free};
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

Result nvmlInit() { return kSuccess; }
Result nvmlInit_v2() { return kSuccess; }
Result nvmlInitWithFlags(unsigned /*flags*/) { return kSuccess; }
Result nvmlShutdown() { return kSuccess; }

const char* nvmlErrorString(Result result) {
  switch (result) {
    case kSuccess: return "Success";
    case kInvalidArgument: return "Invalid Argument";
    case kNotSupported: return "Not Supported";
    case kNotFound: return "Not Found";
    case kInsufficientSize: return "Insufficient Size";
    default: return "Unknown Error";
  }
}

Result nvmlSystemGetDriverVersion(char* text, unsigned room) {
  return answer_text(text, room, kDriverVersion);
}
Result nvmlSystemGetNVMLVersion(char* text, unsigned room) {
  return answer_text(text, room, "13." + std::string(kDriverVersion));
}
Result nvmlSystemGetCudaDriverVersion(int* version) { return answer(version, CUDA_VERSION); }
Result nvmlSystemGetCudaDriverVersion_v2(int* version) { return answer(version, CUDA_VERSION); }

Result nvmlDeviceGetCount(unsigned* count) { return answer(count, 1); }
Result nvmlDeviceGetCount_v2(unsigned* count) { return answer(count, 1); }

Result nvmlDeviceGetHandleByIndex_v2(unsigned index, Device* device) {
  return index == 0 ? answer(device, &kOnlyDevice) : kInvalidArgument;
}

Result nvmlDeviceGetHandleByIndex(unsigned index, Device* device) {
  return nvmlDeviceGetHandleByIndex_v2(index, device);
}

Result nvmlDeviceGetHandleByUUID(const char* uuid, Device* device) {
  return uuid != nullptr && uuid == kUuid ? answer(device, &kOnlyDevice) : kNotFound;
}

Result nvmlDeviceGetHandleByPciBusId_v2(const char* id, Device* device) {
  CUdevice found = 0;
  cuInit(0);
  return cuDeviceGetByPCIBusId(&found, id) == CUDA_SUCCESS ? answer(device, &kOnlyDevice) : kNotFound;
}

Result nvmlDeviceGetIndex(Device device, unsigned* index) { return answer(index, 0, device); }
Result nvmlDeviceGetMinorNumber(Device device, unsigned* number) { return answer(number, 0, device); }
Result nvmlDeviceGetComputeMode(Device device, unsigned* mode) {
  return answer(mode, CU_COMPUTEMODE_DEFAULT, device);
}
Result nvmlDeviceGetUUID(Device device, char* text, unsigned room) {
  return answer_text(text, room, kUuid, device);
}

Result nvmlDeviceGetPciInfo_v3(Device device, PciInfo* info) {
  return answer(info, PciInfo{.legacy_bus_id = "0000:00:00.0", .bus_id = "00000000:00:00.0"}, device);
}

Result nvmlDeviceGetName(Device device, char* text, unsigned room) {
  char name[sizeof cudaDeviceProp::name] = "";
  cuInit(0);
  cuDeviceGetName(name, sizeof name, 0);
  return answer_text(text, room, name, device);
}

Result nvmlDeviceGetCudaComputeCapability(Device device, int* major, int* minor) {
  const Result result = answer(major, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR), device);
  return result != kSuccess ? result : answer(minor, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

Result nvmlDeviceGetMemoryBusWidth(Device device, unsigned* bits) {
  return answer(bits, attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH), device);
}

Result nvmlDeviceGetMemoryInfo(Device device, Memory* info) { return answer(info, memory(), device); }

Result nvmlDeviceGetMemoryInfo_v2(Device device, MemoryV2* info) {
  const Memory now = memory();
  return answer(info, MemoryV2{info != nullptr ? info->version : 0, now.total, 0, now.free, now.used},
                device);
}

// The simulated clocks never change.
Result nvmlDeviceGetClockInfo(Device device, unsigned clock, unsigned* megahertz) {
  const auto kilohertz =
      clock == kMemoryClock ? CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE : CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
  return clock > kMemoryClock ? kNotSupported : answer(megahertz, attribute(kilohertz) / 1000, device);
}

Result nvmlDeviceGetMaxClockInfo(Device device, unsigned clock, unsigned* megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

Result nvmlDeviceGetApplicationsClock(Device device, unsigned clock, unsigned* megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

Result nvmlDeviceGetClock(Device device, unsigned clock, unsigned /*which*/, unsigned* megahertz) {
  return nvmlDeviceGetClockInfo(device, clock, megahertz);
}

// A real card may lack these too, so programs are ready for this answer.
Result nvmlDeviceGetPowerUsage() { return kNotSupported; }
Result nvmlDeviceGetTotalEnergyConsumption() { return kNotSupported; }
Result nvmlDeviceGetPowerManagementLimit() { return kNotSupported; }
Result nvmlDeviceGetEnforcedPowerLimit() { return kNotSupported; }
Result nvmlDeviceGetPowerState() { return kNotSupported; }
Result nvmlDeviceGetPerformanceState() { return kNotSupported; }
Result nvmlDeviceGetTemperature() { return kNotSupported; }
Result nvmlDeviceGetFanSpeed() { return kNotSupported; }
Result nvmlDeviceGetUtilizationRates() { return kNotSupported; }
Result nvmlDeviceGetCurrentClocksThrottleReasons() { return kNotSupported; }
Result nvmlDeviceGetCurrentClocksEventReasons() { return kNotSupported; }
Result nvmlDeviceGetMigMode() { return kNotSupported; }
Result nvmlDeviceGetEccMode() { return kNotSupported; }
Result nvmlDeviceGetPersistenceMode() { return kNotSupported; }
Result nvmlDeviceGetCurrPcieLinkGeneration() { return kNotSupported; }
Result nvmlDeviceGetCurrPcieLinkWidth() { return kNotSupported; }
Result nvmlDeviceGetNvLinkState() { return kNotSupported; }
Result nvmlDeviceGetGpuFabricInfoV() { return kNotSupported; }
Result nvmlDeviceGetComputeRunningProcesses_v3() { return kNotSupported; }
Result nvmlDeviceSetApplicationsClocks() { return kNotSupported; }
Result nvmlDeviceSetGpuLockedClocks() { return kNotSupported; }
}
#pragma GCC visibility pop
