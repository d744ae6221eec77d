// A search by brute force: Hamming distances of binary descriptors, and then each query's four nearest.
// Family: irregular
#include <algorithm>

#include "harness.cuh"

constexpr int kQueries = 1024, kPoints = 2048, kWords = 8, kTile = 32, kNearest = 4;

__global__ void hamming_distances(const unsigned* queries, const unsigned* points, int* distances) {
  __shared__ unsigned tiles[2][kTile][kWords + 1];
  const int thread = threadIdx.y * kTile + threadIdx.x;
  tiles[0][thread / kWords][thread % kWords] = queries[blockIdx.y * kTile * kWords + thread];
  tiles[1][thread / kWords][thread % kWords] = points[blockIdx.x * kTile * kWords + thread];
  __syncthreads();
  for (int query = threadIdx.y; query < kTile; query += blockDim.y) {
    int distance = 0;
    for (int word = 0; word < kWords; ++word)
      distance += __popc(tiles[0][query][word] ^ tiles[1][threadIdx.x][word]);
    distances[(blockIdx.y * kTile + query) * kPoints + blockIdx.x * kTile + threadIdx.x] = distance;
  }
}

/// A warp for each query. The point's number in the low bits keeps the keys distinct.
__global__ void nearest_points(const int* distances, int* nearest) {
  const int query = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  int best[kNearest];
  for (int& key : best) key = 1 << 30;
  for (int point = lane; point < kPoints; point += 32) {
    int key = distances[query * kPoints + point] * kPoints + point;
    if (key > best[kNearest - 1]) continue;
    for (int& kept : best) {
      const int larger = max(kept, key);
      kept = min(kept, key);
      key = larger;
    }
  }
  for (int rank = 0; rank < kNearest; ++rank) {
    if (best[0] != __reduce_min_sync(kFullWarp, best[0])) continue;
    nearest[query * kNearest + rank] = best[0];
    for (int i = 0; i < kNearest; ++i) best[i] = i + 1 < kNearest ? best[i + 1] : 1 << 30;
  }
}

int main() {
  Random random;
  std::vector<unsigned> queries(kQueries * kWords), points(kPoints * kWords);
  for (auto* words : {&queries, &points})
    std::generate(words->begin(), words->end(), [&] { return random.bits(); });
  DeviceArray<unsigned> device_queries(queries), device_points(points);
  DeviceArray<int> distances(kQueries * kPoints), nearest(kQueries * kNearest);

  hamming_distances<<<dim3(kPoints / kTile, kQueries / kTile), dim3(kTile, kWords)>>>(
      device_queries, device_points, distances);
  nearest_points<<<kQueries / 4, 128>>>(distances, nearest);
  std::vector<int> keys(kPoints), expected;
  for (int query = 0; query < kQueries; ++query) {
    for (int point = 0; point < kPoints; ++point) {
      keys[point] = point;
      for (int word = 0; word < kWords; ++word)
        keys[point] +=
            kPoints * __builtin_popcount(queries[query * kWords + word] ^ points[point * kWords + word]);
    }
    std::partial_sort(keys.begin(), keys.begin() + kNearest, keys.end());
    expected.insert(expected.end(), keys.begin(), keys.begin() + kNearest);
  }
  check("neighbours", nearest, expected);
}
