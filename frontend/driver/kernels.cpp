// Describing and launching kernels.
#include "frontend/runtime/kernels.hpp"

#include <algorithm>

#include "frontend/driver/call.hpp"
#include "sim/isa/instruction.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute));

cudaLaunchConfig_t launch_of(const CUlaunchConfig* given) {
  const CUlaunchConfig& config = deref(given);
  return {.gridDim = {config.gridDimX, config.gridDimY, config.gridDimZ},
          .blockDim = {config.blockDimX, config.blockDimY, config.blockDimZ},
          .dynamicSmemBytes = config.sharedMemBytes,
          .stream = config.hStream,
          .attrs = respell<cudaLaunchAttribute*>(config.attrs),
          .numAttrs = config.numAttrs};
}

cudaFuncAttributes attributes_of(const void* function) {
  require(function != nullptr, cudaErrorInvalidResourceHandle);
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function));
  return attributes;
}

int attribute_of(const void* function, CUfunction_attribute attribute) {
  const cudaFuncAttributes all = attributes_of(function);
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return all.maxThreadsPerBlock;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return static_cast<int>(all.sharedSizeBytes);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return static_cast<int>(all.constSizeBytes);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return static_cast<int>(all.localSizeBytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return all.numRegs;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return all.ptxVersion;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return all.binaryVersion;
    case CU_FUNC_ATTRIBUTE_CACHE_MODE_CA: return all.cacheModeCA;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return all.maxDynamicSharedSizeBytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return all.preferredShmemCarveout;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET: return all.clusterDimMustBeSet;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH: return all.requiredClusterWidth;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT: return all.requiredClusterHeight;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH: return all.requiredClusterDepth;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: return all.nonPortableClusterSizeAllowed;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE: return all.clusterSchedulingPolicyPreference;
    default: throw CudaError{cudaErrorInvalidValue};
  }
}

}  // namespace

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return driver_call([&] { deref(value) = attribute_of(function, attribute); });
}

CUresult cuKernelGetAttribute(int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    deref(value) = attribute_of(kernel, attribute);
  });
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device) {
  return forward(Needs::Init, cudaKernelSetAttributeForDevice, kernel, attribute, value, device);
}

CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  return driver_call(Needs::Init, [&] {
    require_device(device);
    relay(cudaFuncSetCacheConfig, kernel, preference);
  });
}

CUresult cuFuncLoad(CUfunction function) {
  return driver_call([&] { attributes_of(function); });
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  return driver_call([&] {
    attributes_of(function);
    deref(state) = CU_FUNCTION_LOADING_STATE_LOADED;
  });
}

// The largest block among those that put the most threads on an SM.
CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int limit) {
  return driver_call([&] {
    constexpr int kWarp = isa::kWarpSize;
    require(grid != nullptr && block != nullptr && limit >= 0);
    const int largest = attributes_of(function).maxThreadsPerBlock;
    int best_blocks = *block = 0;
    for (int threads = limit == 0 ? largest : std::min(limit, largest); threads > 0;
         threads = (threads - 1) / kWarp * kWarp) {
      int blocks = 0;
      check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
          &blocks, function, threads,
          shared_bytes_for != nullptr ? shared_bytes_for(threads) : shared_bytes));
      if (blocks * threads <= best_blocks * *block) continue;
      best_blocks = blocks;
      *block = threads;
    }
    check(cudaDeviceGetAttribute(grid, cudaDevAttrMultiProcessorCount, 0));
    *grid *= best_blocks;
  });
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* grid, int* block, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                                   int limit, unsigned /*flags*/) {
  return cuOccupancyMaxPotentialBlockSize(grid, block, function, shared_bytes_for, shared_bytes, limit);
}

CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction function, const CUlaunchConfig* config) {
  return driver_call([&] {
    const cudaLaunchConfig_t launch = launch_of(config);
    check(cudaOccupancyMaxPotentialClusterSize(blocks, function, &launch));
  });
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction function, const CUlaunchConfig* config) {
  return driver_call([&] {
    const cudaLaunchConfig_t launch = launch_of(config);
    check(cudaOccupancyMaxActiveClusters(clusters, function, &launch));
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  return driver_call([&] {
    require(function != nullptr, cudaErrorInvalidResourceHandle);
    const cudaLaunchConfig_t launch = launch_of(config);
    check(cudaLaunchKernelExC(&launch, function, runtime::argument_list(function, arguments, extra).data()));
  });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  const CUlaunchConfig config{grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes, stream};
  return cuLaunchKernelEx(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z,
                                   unsigned shared_bytes, CUstream stream, void** arguments) {
  return forward(cudaLaunchCooperativeKernel, function, dim3(grid_x, grid_y, grid_z),
                 dim3(block_x, block_y, block_z), arguments, shared_bytes, stream);
}
