// Attributes of kernels, and their occupancy.
#include <algorithm>
#include <span>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/clusters.hpp"
#include "frontend/runtime/context.hpp"
#include "sim/isa/instruction.hpp"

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

void require_cluster(Function& function, std::uint32_t trace::Dim3::* side, int blocks) {
  require(!function.info.cluster, cudaErrorNotPermitted);
  require(blocks >= 0);
  trace::Dim3 size = function.cluster.value_or(trace::Dim3{});
  size.*side = std::max(blocks, 1);
  function.cluster = size != trace::Dim3{} ? std::optional(size) : std::nullopt;
}

/// For a question about occupancy, to which the grid makes no difference.
trace::Launch planned_launch(const Function& function, const cudaLaunchConfig_t& config) {
  const dim3 block = config.blockDim;
  require(config.attrs != nullptr || config.numAttrs == 0);
  require(config.dynamicSmemBytes <= function.max_dynamic_shared_bytes);
  trace::Launch launch{.block = {block.x, block.y, block.z},
                       .dynamic_shared_bytes = static_cast<std::uint32_t>(config.dynamicSmemBytes),
                       .carveout_percent = context().modules.needs(function, 0, 0).carveout_percent,
                       .cluster = function.cluster.value_or(trace::Dim3{})};
  require(launch.block.count() != 0 && launch.block.count() <= config::kMaxThreadsPerBlock);
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id != cudaLaunchAttributeClusterDimension) continue;
    launch.cluster = {attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z};
  }
  launch.grid = launch.cluster;
  return launch;
}

}  // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* host_address) {
  return api([&] {
    const Function& function = function_at(host_address);
    const trace::Dim3 cluster = function.cluster.value_or(trace::Dim3{0, 0, 0});
    deref(attributes) = {.sharedSizeBytes = function.info.static_shared_bytes,
                         .constSizeBytes = function.info.constant_bytes,
                         .localSizeBytes = function.info.local_bytes,
                         .maxThreadsPerBlock = static_cast<int>(max_threads_per_block(function)),
                         .numRegs = static_cast<int>(function.info.registers),
                         .ptxVersion = static_cast<int>(function.virtual_architecture),
                         .binaryVersion = static_cast<int>(function.info.architecture),
                         .maxDynamicSharedSizeBytes = static_cast<int>(function.max_dynamic_shared_bytes),
                         .preferredShmemCarveout = function.carveout_percent,
                         .clusterDimMustBeSet = function.info.needs_clusters ? 1 : 0,
                         .requiredClusterWidth = static_cast<int>(cluster.x),
                         .requiredClusterHeight = static_cast<int>(cluster.y),
                         .requiredClusterDepth = static_cast<int>(cluster.z),
                         .nonPortableClusterSizeAllowed = function.allows_large_clusters ? 1 : 0};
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
      case cudaFuncAttributeRequiredClusterWidth: return require_cluster(function, &trace::Dim3::x, value);
      case cudaFuncAttributeRequiredClusterHeight: return require_cluster(function, &trace::Dim3::y, value);
      case cudaFuncAttributeRequiredClusterDepth: return require_cluster(function, &trace::Dim3::z, value);
      case cudaFuncAttributeNonPortableClusterSizeAllowed:
        function.allows_large_clusters = value != 0;
        return;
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

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* host_address,
                                           const cudaLaunchConfig_t* config) {
  return api([&] {
    const Function& function = function_at(host_address);
    const trace::Launch launch = planned_launch(function, deref(config));
    require(!cluster_problem(function, launch), cudaErrorInvalidClusterSize);
    deref(clusters) = static_cast<int>(resident_clusters(function, launch));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* host_address,
                                                 const cudaLaunchConfig_t* config) {
  return api([&] {
    const Function& function = function_at(host_address);
    trace::Launch launch = planned_launch(function, deref(config));
    launch.cluster = function.cluster.value_or(trace::Dim3{largest_cluster(function)});
    while (!function.cluster && launch.cluster.x > 1 && resident_clusters(function, launch) == 0)
      --launch.cluster.x;
    deref(blocks) = static_cast<int>(launch.cluster.count());
  });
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
