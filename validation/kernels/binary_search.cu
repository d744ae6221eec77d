// Searches of a sorted 64-bit index: the first steps hit in L1, the next in L2, the last go to DRAM.
// Family: irregular
#include <algorithm>

#include "harness.cuh"

__global__ void lower_bounds(int size, const long long* sorted, const long long* queries, int* positions) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const long long query = queries[i];
  int low = 0, high = size;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] < query) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  positions[i] = low;
}

int main() {
  const int size = 3'000'000, n = 1 << 17;
  Random random;
  auto sorted = random.integers<long long>(size, 1, 600);
  for (int i = 1; i < size; ++i) sorted[i] += sorted[i - 1];
  const auto queries = random.integers<long long>(n, 0, sorted.back());
  DeviceArray<long long> device_sorted(sorted), device_queries(queries);
  DeviceArray<int> positions(n);

  lower_bounds<<<n / 256, 256>>>(size, device_sorted, device_queries, positions);
  check("lower_bounds", positions,
        [&](int i) { return std::lower_bound(sorted.begin(), sorted.end(), queries[i]) - sorted.begin(); });
}
