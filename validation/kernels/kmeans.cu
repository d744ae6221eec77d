// One k-means iteration: each point finds its nearest centre, then is added to it by FP32 atomics.
// Family: scientific
#include "harness.cuh"

constexpr int kFeatures = 16, kClusters = 32;

__host__ __device__ int nearest(int n, const float* point, const float* centres) {
  int best = 0;
  float least = INFINITY;
  for (int cluster = 0; cluster < kClusters; ++cluster) {
    float distance = 0;
    for (int f = 0; f < kFeatures; ++f) {
      const float difference = point[f * n] - centres[cluster * kFeatures + f];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      best = cluster;
    }
  }
  return best;
}

__global__ void assign(int n, const float* points, const float* centres, int* clusters) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) clusters[i] = nearest(n, points + i, centres);
}

__global__ void accumulate(int n, const float* points, const int* clusters, float* sums) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, i = thread / kFeatures, f = thread % kFeatures;
  if (i < n) atomicAdd(&sums[clusters[i] * kFeatures + f], points[f * n + i]);
}

int main() {
  const int n = 100'000;
  Random random;
  const auto points = random.integers<float>(n * kFeatures, 0, 100);
  const auto centres = random.integers<float>(kClusters * kFeatures, 25, 75);
  DeviceArray<float> device_points(points), device_centres(centres), sums(centres.size());
  DeviceArray<int> clusters(n);

  assign<<<divide_up(n, 256), 256>>>(n, device_points, device_centres, clusters);
  accumulate<<<divide_up(n * kFeatures, 256), 256>>>(n, device_points, clusters, sums);
  std::vector<float> expected(centres.size());
  check("assign", clusters, [&](int i) {
    const int cluster = nearest(n, &points[i], centres.data());
    for (int f = 0; f < kFeatures; ++f) expected[cluster * kFeatures + f] += points[f * n + i];
    return cluster;
  });
  check("accumulate", sums, expected);
}
