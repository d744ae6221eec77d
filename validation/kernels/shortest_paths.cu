// A Bellman-Ford round with a half-warp for each vertex, which lowers distances by atomic minima.
// Family: graph
#include "graph.cuh"

constexpr int kGroup = 16;

__global__ void relax(int n, const int* offsets, const int* targets, const unsigned char* lengths,
                      const int* distances, int* next) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, vertex = thread / kGroup;
  if (vertex >= n) return;
  const int own = distances[vertex];
  for (int edge = offsets[vertex] + thread % kGroup; edge < offsets[vertex + 1]; edge += kGroup) {
    const int target = targets[edge], through = own + lengths[edge];
    if (through < distances[target]) atomicMin(&next[target], through);
  }
}

int main() {
  const int n = 100'000;
  const Graph graph(n, 12);
  Random random;
  const auto lengths = random.integers<unsigned char>(graph.targets.size(), 1, 255);
  const auto distances = random.integers<int>(n, 0, 1000);
  DeviceArray<int> offsets(graph.offsets), targets(graph.targets), before(distances), after(distances);
  DeviceArray<unsigned char> device_lengths(lengths);

  relax<<<divide_up(n * kGroup, 256), 256>>>(n, offsets, targets, device_lengths, before, after);
  std::vector<int> expected = distances;
  for (int vertex = 0; vertex < n; ++vertex) {
    for (int edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge) {
      int& distance = expected[graph.targets[edge]];
      distance = std::min(distance, distances[vertex] + lengths[edge]);
    }
  }
  check("relax", after, expected);
}
