// The triangles on each edge of a graph, by merging two sorted lists: divergent, dependent loads.
// Family: graph
#include "graph.cuh"

__host__ __device__ int common_neighbours(const int* offsets, const int* targets, int u, int v) {
  int i = offsets[u], j = offsets[v], count = 0;
  const int u_end = offsets[u + 1], v_end = offsets[v + 1];
  while (i < u_end && j < v_end) {
    const int a = targets[i], b = targets[j];
    count += a == b;
    i += a <= b;
    j += b <= a;
  }
  return count;
}

__global__ void count_triangles(int edges, const int* offsets, const int* sources, const int* targets,
                                int* counts) {
  const int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge < edges) counts[edge] = common_neighbours(offsets, targets, sources[edge], targets[edge]);
}

int main() {
  const int n = 20'000;
  const Graph graph(n, 10);
  const int edges = graph.targets.size();
  std::vector<int> sources;
  for (int vertex = 0; vertex < n; ++vertex) sources.resize(graph.offsets[vertex + 1], vertex);
  DeviceArray<int> offsets(graph.offsets), device_sources(sources), targets(graph.targets), counts(edges);

  count_triangles<<<divide_up(edges, 128), 128>>>(edges, offsets, device_sources, targets, counts);
  check("count_triangles", counts, [&](int edge) {
    return common_neighbours(graph.offsets.data(), graph.targets.data(), sources[edge], graph.targets[edge]);
  });
}
