// A round of label propagation, and dot products along edges with a warp for each vertex.
// Family: graph
#include <numeric>

#include "graph.cuh"

constexpr int kFeatures = 64;

__host__ __device__ int least_label(int vertex, const int* offsets, const int* targets, const int* labels) {
  int least = labels[vertex];
  for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge)
    least = min(least, labels[targets[edge]]);
  return least;
}

__global__ void propagate(const int* offsets, const int* targets, const int* labels, int* next) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  next[vertex] = least_label(vertex, offsets, targets, labels);
}

__global__ void edge_products(const int* offsets, const int* targets, const float2* features, float* scores) {
  const int vertex = blockIdx.x * blockDim.y + threadIdx.y;
  const float2 own = features[vertex * kFeatures / 2 + threadIdx.x];
  for (int edge = offsets[vertex]; edge < offsets[vertex + 1]; ++edge) {
    const float2 other = features[targets[edge] * kFeatures / 2 + threadIdx.x];
    const float score = warp_sum(own.x * other.x + own.y * other.y);
    if (threadIdx.x == 0) scores[edge] = score;
  }
}

int main() {
  Random random;
  const int vertices = 1 << 17, few = 1 << 14;
  const Graph graph(vertices, 8);
  const auto labels = random.integers<int>(vertices, 0, vertices);
  DeviceArray<int> offsets(graph.offsets), targets(graph.targets), device_labels(labels), next(vertices);
  propagate<<<vertices / 256, 256>>>(offsets, targets, device_labels, next);
  check("propagate", next,
        [&](int i) { return least_label(i, graph.offsets.data(), graph.targets.data(), labels.data()); });

  const Graph small(few, 8);
  const auto features = random.integers<float>(few * kFeatures, -8, 8);
  DeviceArray<int> small_offsets(small.offsets), small_targets(small.targets);
  DeviceArray<float> device_features(features), scores(small.targets.size());
  edge_products<<<few / 4, dim3(32, 4)>>>(small_offsets, small_targets, device_features.as<float2>(), scores);
  int vertex = 0;
  check("edge_products", scores, [&](int edge) {
    while (small.offsets[vertex + 1] <= edge) ++vertex;
    const float* own = &features[vertex * kFeatures];
    return std::inner_product(own, own + kFeatures, &features[small.targets[edge] * kFeatures], 0.f);
  });
}
