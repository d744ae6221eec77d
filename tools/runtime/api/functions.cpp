// Attributes of kernels, and their occupancy.
#include <algorithm>

#include "sim/isa/instruction.hpp"
#include "sim/support/error.hpp"
#include "tools/runtime/api.hpp"
#include "tools/runtime/context.hpp"

using namespace warpsim;
using namespace warpsim::runtime;

namespace {

Function& function_at(const void* host_address) { return context().modules.function(host_address); }

unsigned blocks_per_sm(const Function& function, unsigned threads, std::uint64_t dynamic_shared_bytes) {
  return gpu::occupancy(context().gpu.sm, context().modules.needs(function, threads, dynamic_shared_bytes))
      .blocks;
}

unsigned max_threads_per_block(const Function& function) {
  unsigned threads = config::kMaxThreadsPerBlock;
  while (threads > 0 && blocks_per_sm(function, threads, 0) == 0) threads -= isa::kWarpSize;
  return function.info.max_threads == 0 ? threads : std::min(threads, function.info.max_threads);
}

std::uint64_t most_dynamic_shared_bytes(const Function& function) {
  const std::uint64_t most = context().gpu.sm.shared.max_per_block();
  return most - std::min<std::uint64_t>(most, function.info.static_shared_bytes);
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host_address) {
  return api([&] {
    const Function& function = function_at(host_address);
    deref(attributes) = {.sharedSizeBytes = function.info.static_shared_bytes,
                         .constSizeBytes = function.info.constant_bytes,
                         .localSizeBytes = function.info.local_bytes,
                         .maxThreadsPerBlock = static_cast<int>(max_threads_per_block(function)),
                         .numRegs = static_cast<int>(function.info.registers),
                         .ptxVersion = static_cast<int>(function.virtual_architecture),
                         .binaryVersion = static_cast<int>(function.info.architecture),
                         .maxDynamicSharedSizeBytes = static_cast<int>(function.max_dynamic_shared_bytes),
                         .preferredShmemCarveout = function.carveout_percent};
  });
}

cudaError_t cudaFuncSetAttribute(const void* host_address, cudaFuncAttribute attribute, int value) {
  return api([&] {
    Function& function = function_at(host_address);
    switch (attribute) {
      case cudaFuncAttributeMaxDynamicSharedMemorySize:
        require(value >= 0 && static_cast<std::uint64_t>(value) <= most_dynamic_shared_bytes(function));
        function.max_dynamic_shared_bytes = value;
        return;
      case cudaFuncAttributePreferredSharedMemoryCarveout:
        require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
        function.carveout_percent = value;
        return;
      case cudaFuncAttributeRequiredClusterWidth:
      case cudaFuncAttributeRequiredClusterHeight:
      case cudaFuncAttributeRequiredClusterDepth:
        if (value <= 1) return;
        throw InputError("{} is set to run in clusters, which are not supported", function.info.name);
      // Neither matters without clusters.
      case cudaFuncAttributeNonPortableClusterSizeAllowed:
      case cudaFuncAttributeClusterSchedulingPolicyPreference: return;
      default: throw CudaError{cudaErrorInvalidValue};
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* host_address, cudaFuncCache preference) {
  return api([&] { function_at(host_address).cache_preference = checked(preference); });
}

// The width of the banks has been fixed since Maxwell.
cudaError_t cudaFuncSetSharedMemConfig(const void* host_address, cudaSharedMemConfig /*config*/) {
  return api([&] { function_at(host_address); });
}

cudaError_t cudaFuncGetName(const char** name, const void* host_address) {
  return api([&] {
    function_at(host_address);
    deref(name) = registry().functions.at(host_address).name.c_str();
  });
}

cudaError_t cudaFuncGetParamInfo(const void* host_address, size_t index, size_t* offset, size_t* size) {
  return api([&] {
    const auto& parameters = function_at(host_address).info.parameters;
    require(index < parameters.size());
    deref(offset) = parameters[index].offset;
    set_if_wanted(size, parameters[index].size);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* host_address, int threads,
                                                          size_t dynamic_shared_bytes) {
  return api([&] {
    const Function& function = function_at(host_address);
    require(threads > 0);
    const bool can_launch = static_cast<unsigned>(threads) <= config::kMaxThreadsPerBlock &&
                            dynamic_shared_bytes <= function.max_dynamic_shared_bytes;
    deref(blocks) = can_launch ? static_cast<int>(blocks_per_sm(function, threads, dynamic_shared_bytes)) : 0;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* host_address,
                                                                   int threads, size_t dynamic_shared_bytes,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, host_address, threads, dynamic_shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* host_address, int blocks,
                                                      int threads) {
  return api([&] {
    const Function& function = function_at(host_address);
    require(blocks > 0 && threads > 0);
    require(blocks_per_sm(function, threads, 0) >= static_cast<unsigned>(blocks));
    // Like the real runtime, this overlooks what the system reserves for each block.
    const config::SharedMemory& shared = context().gpu.sm.shared;
    const std::uint64_t share = shared.per_sm() / blocks / shared.allocation_unit * shared.allocation_unit;
    deref(bytes) = std::min(share - function.info.static_shared_bytes, function.max_dynamic_shared_bytes);
  });
}
