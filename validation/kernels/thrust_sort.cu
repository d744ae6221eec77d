// Thrust's sort with a comparison of the user's, which is a merge sort, and a histogram from the sorted keys.
// Family: library
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

#include <algorithm>

#include "harness.cuh"

struct ByMagnitude {
  __host__ __device__ bool operator()(int a, int b) const { return abs(a) < abs(b); }
};

int main() {
  const int n = 500'000, largest = 400'000;
  auto keys = Random().integers<int>(n, -largest, largest);
  DeviceArray<int> device_keys(keys), cumulative(largest + 1);
  int* first = device_keys;

  thrust::stable_sort(thrust::device, first, first + n, ByMagnitude());
  std::stable_sort(keys.begin(), keys.end(), ByMagnitude());
  check("sort", device_keys, keys);

  const thrust::counting_iterator<int> zero(0);
  thrust::upper_bound(thrust::device, first, first + n, zero, zero + largest + 1, cumulative.data(),
                      ByMagnitude());
  check("cumulative histogram", cumulative, [&](int bin) {
    return std::upper_bound(keys.begin(), keys.end(), bin, ByMagnitude()) - keys.begin();
  });
}
