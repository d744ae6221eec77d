#include "frontend/runtime/clusters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/runtime/context.hpp"
#include "frontend/runtime/kernels.hpp"
#include "sim/gpu/clusters.hpp"

namespace warpsim::runtime {

unsigned largest_cluster(const Function& function) {
  constexpr unsigned kPortable = 8;
  if (!has_clusters(context().gpu)) return 1;
  const unsigned most = function.allows_large_clusters ? trace::kMaxClusterBlocks : kPortable;
  return function.info.max_cluster_blocks == 0 ? most : std::min(most, function.info.max_cluster_blocks);
}

unsigned resident_clusters(const Function& function, const trace::Launch& launch) {
  const config::Config& gpu = context().gpu;
  return gpu::resident_clusters(gpu, gpu::occupancy(gpu.sm, needs(function, launch)).blocks,
                                launch.cluster.count());
}

std::optional<std::string> cluster_problem(const Function& function, const trace::Launch& launch) {
  const trace::Dim3 size = launch.cluster, grid = launch.grid;
  const std::string clusters = "its clusters of " + to_text(size) + " blocks";
  if (function.cluster && size != *function.cluster) {
    return fmt::format("{} are not the {} that the kernel requires", clusters, to_text(*function.cluster));
  }
  if (size == trace::Dim3{}) return std::nullopt;
  if (!has_clusters(context().gpu))
    return fmt::format("{} need sm_90, but this GPU is sm_{}", clusters, context().gpu.architecture);
  const unsigned most = largest_cluster(function);
  if (std::max({size.x, size.y, size.z}) > most || size.count() == 0 || size.count() > most) {
    return fmt::format("{} must hold 1 to {} (cudaFuncAttributeNonPortableClusterSizeAllowed permits {})",
                       clusters, most, trace::kMaxClusterBlocks);
  }
  if (grid.x % size.x != 0 || grid.y % size.y != 0 || grid.z % size.z != 0) {
    return fmt::format("{} do not divide its grid of {}", clusters, to_text(grid));
  }
  return std::nullopt;
}

}  // namespace warpsim::runtime
