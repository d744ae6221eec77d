#include "frontend/runtime/properties.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "frontend/runtime/clusters.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/l2_settings.hpp"
#include "frontend/runtime/modules.hpp"
#include "frontend/runtime/report.hpp"
#include "frontend/runtime/texture_limits.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/isa/instruction.hpp"

namespace warpsim::runtime {
namespace {

int to_int(std::uint64_t value) { return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX)); }
int to_kilohertz(config::Hertz frequency) { return static_cast<int>(std::lround(frequency / 1e3)); }

/// The same on every GPU of compute capability 8.0 to 9.0. What the runtime lacks stays 0.
cudaDeviceProp common_properties() {
  cudaDeviceProp device{.warpSize = isa::kWarpSize,
                        .memPitch = INT_MAX,
                        .maxThreadsPerBlock = config::kMaxThreadsPerBlock,
                        .maxThreadsDim = {kMaxBlock.x, kMaxBlock.y, kMaxBlock.z},
                        .maxGridSize = {kMaxGrid.x, kMaxGrid.y, kMaxGrid.z},
                        .totalConstMem = 64 << 10,
                        .canMapHostMemory = 1,
                        .concurrentKernels = 1,
                        .asyncEngineCount = 3,
                        .unifiedAddressing = 1,
                        .streamPrioritiesSupported = 1,
                        .globalL1CacheSupported = 1,
                        .localL1CacheSupported = 1,
                        .managedMemory = 1,
                        .concurrentManagedAccess = 1,
                        .computePreemptionSupported = 1,
                        .cooperativeLaunch = 1,
                        .hostRegisterSupported = 1,
                        .hostRegisterReadOnlySupported = 1,
                        .memoryPoolsSupported = 1,
                        .memoryPoolSupportedHandleTypes = cudaMemHandleTypePosixFileDescriptor,
                        .ipcEventSupported = 1,
                        .deviceNumaId = -1};
  set_texture_limits(device);
  return device;
}

}  // namespace

cudaDeviceProp device_properties(const config::Config& gpu) {
  note_once(Note::ReadProperties);
  const config::Sm& sm = gpu.sm;
  cudaDeviceProp device = common_properties();
  gpu.product.copy(device.name, sizeof device.name - 1);
  device.major = to_int(isa::major_version(gpu.architecture));
  device.minor = to_int(isa::minor_version(gpu.architecture));
  device.multiProcessorCount = to_int(sm.count);
  device.maxThreadsPerMultiProcessor = to_int(sm.max_warps * isa::kWarpSize);
  device.maxBlocksPerMultiProcessor = to_int(sm.max_blocks);
  device.regsPerMultiprocessor = to_int(sm.registers.count);
  device.regsPerBlock = to_int(std::min(sm.registers.count, kMaxRegistersPerBlock));
  device.sharedMemPerMultiprocessor = sm.shared.per_sm();
  device.sharedMemPerBlockOptin = sm.shared.max_per_block();
  device.sharedMemPerBlock = std::min(kDefaultSharedLimit, sm.shared.max_per_block());
  device.reservedSharedMemPerBlock = sm.shared.reserved_per_block;
  device.clusterLaunch = has_clusters(gpu) ? 1 : 0;
  device.l2CacheSize = to_int(gpu.l2.size);
  device.persistingL2CacheMaxSize = to_int(gpu.l2.max_set_aside());
  device.accessPolicyMaxWindowSize = kMaxWindowBytes;
  device.totalGlobalMem = gpu.dram.size;
  // A channel's width counts both edges of the clock.
  device.memoryBusWidth = to_int(gpu.dram.channels * gpu.dram.channel_width * CHAR_BIT / 2);
  return device;
}

int device_attribute(const config::Config& gpu, cudaDeviceAttr attribute) {
  require(attribute > 0 && attribute < cudaDevAttrMax);
  const cudaDeviceProp device = device_properties(gpu);
  switch (attribute) {
    case cudaDevAttrClockRate: return to_kilohertz(gpu.clocks.sm);
    case cudaDevAttrMemoryClockRate: return to_kilohertz(gpu.clocks.dram);
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
      return to_int(gpu.sm.pipes.fp32.lanes / gpu.sm.pipes.fp64.lanes);
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrMemSyncDomainCount: return 1;
    case cudaDevAttrMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return device.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return device.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return device.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return device.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return device.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return device.maxGridSize[2];
    case cudaDevAttrWarpSize: return device.warpSize;
    case cudaDevAttrComputeCapabilityMajor: return device.major;
    case cudaDevAttrComputeCapabilityMinor: return device.minor;
    case cudaDevAttrMultiProcessorCount: return device.multiProcessorCount;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return device.maxBlocksPerMultiProcessor;
    case cudaDevAttrMaxRegistersPerBlock: return device.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case cudaDevAttrMaxSharedMemoryPerBlock: return to_int(device.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return to_int(device.sharedMemPerBlockOptin);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return to_int(device.sharedMemPerMultiprocessor);
    case cudaDevAttrReservedSharedMemoryPerBlock: return to_int(device.reservedSharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory: return to_int(device.totalConstMem);
    case cudaDevAttrL2CacheSize: return device.l2CacheSize;
    case cudaDevAttrMaxPersistingL2CacheSize: return device.persistingL2CacheMaxSize;
    case cudaDevAttrMaxAccessPolicyWindowSize: return device.accessPolicyMaxWindowSize;
    case cudaDevAttrGlobalMemoryBusWidth: return device.memoryBusWidth;
    case cudaDevAttrMaxPitch: return to_int(device.memPitch);
    case cudaDevAttrTextureAlignment: return to_int(device.textureAlignment);
    case cudaDevAttrTexturePitchAlignment: return to_int(device.texturePitchAlignment);
    case cudaDevAttrSurfaceAlignment: return to_int(device.surfaceAlignment);
    case cudaDevAttrCanMapHostMemory: return device.canMapHostMemory;
    case cudaDevAttrConcurrentKernels: return device.concurrentKernels;
    case cudaDevAttrAsyncEngineCount: return device.asyncEngineCount;
    case cudaDevAttrUnifiedAddressing: return device.unifiedAddressing;
    case cudaDevAttrStreamPrioritiesSupported: return device.streamPrioritiesSupported;
    case cudaDevAttrGlobalL1CacheSupported: return device.globalL1CacheSupported;
    case cudaDevAttrLocalL1CacheSupported: return device.localL1CacheSupported;
    case cudaDevAttrManagedMemory: return device.managedMemory;
    case cudaDevAttrConcurrentManagedAccess: return device.concurrentManagedAccess;
    case cudaDevAttrComputePreemptionSupported: return device.computePreemptionSupported;
    case cudaDevAttrCooperativeLaunch: return device.cooperativeLaunch;
    case cudaDevAttrHostRegisterSupported: return device.hostRegisterSupported;
    case cudaDevAttrHostRegisterReadOnlySupported: return device.hostRegisterReadOnlySupported;
    case cudaDevAttrMemoryPoolsSupported: return device.memoryPoolsSupported;
    case cudaDevAttrMemoryPoolSupportedHandleTypes: return to_int(device.memoryPoolSupportedHandleTypes);
    case cudaDevAttrIpcEventSupport: return device.ipcEventSupported;
    case cudaDevAttrClusterLaunch: return device.clusterLaunch;
    case cudaDevAttrNumaId: return device.deviceNumaId;
    default: return texture_limit(attribute);
  }
}

}  // namespace warpsim::runtime
