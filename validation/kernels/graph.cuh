// A random directed graph in compressed sparse rows, with the skewed degrees of real networks.
#pragma once

#include <algorithm>

#include "harness.cuh"

struct Graph {
  std::vector<int> offsets{0};  // where each vertex's edges start, and where the last one's end
  std::vector<int> targets;     // in rising order for each vertex

  /// Half of the edges lead to a nearby vertex, the others anywhere. One vertex in 32 is a hub.
  Graph(int vertices, int typical_degree) {
    Random random;
    for (int vertex = 0; vertex < vertices; ++vertex) {
      const int most = random.below(32) == 0 ? 8 * typical_degree : 2 * typical_degree;
      for (int edges = 1 + random.below(most); edges > 0; --edges) {
        const int reach = random.below(2) ? 128 : vertices;
        targets.push_back((vertex + vertices - 64 + random.below(reach)) % vertices);
      }
      const auto first = targets.begin() + offsets.back();
      std::sort(first, targets.end());
      targets.erase(std::unique(first, targets.end()), targets.end());
      offsets.push_back(targets.size());
    }
  }
};
