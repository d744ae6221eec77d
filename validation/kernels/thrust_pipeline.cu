// A chain of Thrust's algorithms on device vectors: transform, select, scan and reduce.
// Family: library
// Polls or races: DeviceSelectSweepKernel, DeviceScanKernel
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include "harness.cuh"

struct Gap {
  __host__ __device__ int operator()(int a, int b) const { return abs(a - b); }
};

struct IsWide {
  __host__ __device__ bool operator()(int gap) const { return gap > 10; }
};

int main() {
  const int n = 4'000'000;
  Random random;
  const auto a = random.integers<int>(n, 0, 100), b = random.integers<int>(n, 0, 100);
  const thrust::device_vector<int> device_a(a), device_b(b);
  DeviceArray<int> gaps(n), wide(n);
  const thrust::device_ptr<int> first_gap(gaps.data()), first_wide(wide.data());

  thrust::transform(device_a.begin(), device_a.end(), device_b.begin(), first_gap, Gap());
  const auto last_wide = thrust::copy_if(first_gap, first_gap + n, first_wide, IsWide());
  thrust::inclusive_scan(first_wide, last_wide, first_wide);
  const long long total = thrust::reduce(first_wide, last_wide, 0ll);

  std::vector<int> sums;
  long long expected_total = 0;
  for (int i = 0, sum = 0; i < n; ++i) {
    if (!IsWide()(Gap()(a[i], b[i]))) continue;
    sums.push_back(sum += Gap()(a[i], b[i]));
    expected_total += sum;
  }
  sums.resize(n);
  check("transform, select and scan", wide, sums);
  require(total == expected_total, "reduce: wrong total");
}
