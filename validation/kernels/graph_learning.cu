// Learning on a graph: random walks from every vertex, and the mean of the features of each one's neighbours.
// Family: graph
#include "harness.cuh"

constexpr int kVertices = 1 << 16, kSteps = 12, kFeatures = 64, kBatch = 12288;

__host__ __device__ int next_vertex(const int* starts, const int* targets, int vertex, unsigned& noise) {
  noise = noise * 1664525 + 1013904223;
  return targets[starts[vertex] + (noise >> 8) % (starts[vertex + 1] - starts[vertex])];
}

__global__ void random_walks(const int* starts, const int* targets, int* walks) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned noise = first;
  for (int step = 0, vertex = first; step < kSteps; ++step)
    walks[step * kVertices + first] = vertex = next_vertex(starts, targets, vertex, noise);
}

__host__ __device__ float mean_feature(const int* starts, const int* targets, const float* features, int i) {
  const int vertex = i / kFeatures;
  float sum = 0;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; ++edge)
    sum += features[targets[edge] * kFeatures + i % kFeatures];
  return sum / (starts[vertex + 1] - starts[vertex]);
}

__global__ void aggregate(const int* starts, const int* targets, const float* features, float* means) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  means[i] = mean_feature(starts, targets, features, i);
}

int main() {
  Random random;
  std::vector<int> starts{0};
  for (int vertex = 0; vertex < kVertices; ++vertex)
    starts.push_back(starts.back() + 1 + random.below(1 + random.below(48)));
  const auto targets = random.integers<int>(starts.back(), 0, kVertices - 1);
  const auto features = random.reals(kVertices * kFeatures, -1, 1);
  DeviceArray<int> device_starts(starts), device_targets(targets), walks(kSteps * kVertices);
  DeviceArray<float> device_features(features), means(kBatch * kFeatures);

  random_walks<<<kVertices / 256, 256>>>(device_starts, device_targets, walks);
  std::vector<int> expected(kSteps * kVertices);
  for (int first = 0; first < kVertices; ++first) {
    unsigned noise = first;
    for (int step = 0, vertex = first; step < kSteps; ++step)
      expected[step * kVertices + first] = vertex = next_vertex(starts.data(), targets.data(), vertex, noise);
  }
  check("random_walks", walks, expected);

  aggregate<<<kBatch * kFeatures / 256, 256>>>(device_starts, device_targets, device_features, means);
  check(
      "aggregate", means,
      [&](int i) { return mean_feature(starts.data(), targets.data(), features.data(), i); }, 1e-6);
}
