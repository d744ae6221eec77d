// How many thread block clusters a GPU holds. A cluster lies within one GPC.
#pragma once

#include <vector>

#include "sim/memory/topology.hpp"

namespace warpsim::gpu {

inline unsigned resident_clusters(const config::Config& gpu, unsigned blocks_per_sm,
                                  unsigned cluster_blocks) {
  if (cluster_blocks > gpu.gpc.max_cluster) return 0;
  const memory::Topology topology(gpu);
  std::vector<unsigned> blocks(topology.gpcs);
  for (unsigned sm = 0; sm < topology.sms; ++sm) blocks[topology.gpc_of_sm(sm)] += blocks_per_sm;
  unsigned clusters = 0;
  for (const unsigned room : blocks) clusters += room / cluster_blocks;
  return clusters;
}

}  // namespace warpsim::gpu
