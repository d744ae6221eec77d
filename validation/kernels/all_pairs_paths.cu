// One min-plus squaring of a distance matrix, the step of all-pairs shortest paths, in shared-memory tiles.
// Family: graph
#include <algorithm>

#include "harness.cuh"

constexpr int kNodes = 384, kTile = 32, kRowsEach = 4;

__global__ void min_plus(const int* distances, int* shorter) {
  __shared__ int from[kTile][kTile], to[kTile][kTile];
  const int column = blockIdx.x * kTile + threadIdx.x, first_row = threadIdx.y * kRowsEach;
  int best[kRowsEach] = {INT_MAX, INT_MAX, INT_MAX, INT_MAX};
  for (int via = 0; via < kNodes; via += kTile) {
    for (int row = first_row; row < first_row + kRowsEach; ++row) {
      from[row][threadIdx.x] = distances[(blockIdx.y * kTile + row) * kNodes + via + threadIdx.x];
      to[row][threadIdx.x] = distances[(via + row) * kNodes + column];
    }
    __syncthreads();
    for (int k = 0; k < kTile; ++k) {
      for (int i = 0; i < kRowsEach; ++i) best[i] = min(best[i], from[first_row + i][k] + to[k][threadIdx.x]);
    }
    __syncthreads();
  }
  for (int i = 0; i < kRowsEach; ++i)
    shorter[(blockIdx.y * kTile + first_row + i) * kNodes + column] = best[i];
}

int main() {
  const auto distances = Random().integers<int>(kNodes * kNodes, 1, 100000);
  DeviceArray<int> device_distances(distances), shorter(distances.size());

  min_plus<<<dim3(kNodes / kTile, kNodes / kTile), dim3(kTile, kTile / kRowsEach)>>>(device_distances,
                                                                                     shorter);
  check("min_plus", shorter, [&](int i) {
    int best = INT_MAX;
    for (int via = 0; via < kNodes; ++via) {
      best = std::min(best, distances[i - i % kNodes + via] + distances[via * kNodes + i % kNodes]);
    }
    return best;
  });
}
