// The rules for launches in thread block clusters.
#pragma once

#include <optional>
#include <string>

#include "frontend/runtime/modules.hpp"
#include "sim/isa/architectures.hpp"

namespace warpsim::runtime {

inline bool has_clusters(const config::Config& gpu) {
  return isa::architecture(gpu.architecture).has_clusters;
}

/// In blocks.
unsigned largest_cluster(const Function& function);
/// Of the clusters of `launch`, how many the GPU holds at once.
unsigned resident_clusters(const Function& function, const trace::Launch& launch);
/// Why the launch cannot run in its clusters, if it cannot.
std::optional<std::string> cluster_problem(const Function& function, const trace::Launch& launch);

}  // namespace warpsim::runtime
