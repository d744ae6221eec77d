// One PageRank iteration in which each vertex pushes its share along its edges by FP32 atomics.
// Family: graph
#include "graph.cuh"

constexpr float kDamping = 0.85f;

__global__ void push_rank(int n, const int* offsets, const int* targets, const float* ranks, float* next) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n) return;
  const int first = offsets[vertex], last = offsets[vertex + 1];
  const float share = kDamping * ranks[vertex] / (last - first);
  for (int edge = first; edge < last; ++edge) atomicAdd(&next[targets[edge]], share);
}

int main() {
  const int n = 150'000;
  const Graph graph(n, 8);
  const auto ranks = Random().reals(n, 0.5f, 1.5f);
  std::vector<float> expected(n, 1 - kDamping);
  DeviceArray<int> offsets(graph.offsets), targets(graph.targets);
  DeviceArray<float> device_ranks(ranks), next(expected);

  push_rank<<<divide_up(n, 256), 256>>>(n, offsets, targets, device_ranks, next);
  for (int vertex = 0; vertex < n; ++vertex) {
    const int first = graph.offsets[vertex], last = graph.offsets[vertex + 1];
    for (int edge = first; edge < last; ++edge) {
      expected[graph.targets[edge]] += kDamping * ranks[vertex] / (last - first);
    }
  }
  check("push_rank", next, expected, 1e-5);
}
