// Two operators of a column store: a filtered sum by group, and the merging of two sorted columns.
// Family: irregular
// Polls or races: sum_by_group
#include <algorithm>

#include "harness.cuh"

constexpr int kGroups = 200, kEach = 8;

__global__ void sum_by_group(int n, const short* groups, const int* dates, const float* prices, float* sums) {
  __shared__ float near[kGroups];
  if (threadIdx.x < kGroups) near[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (dates[i] < 300) atomicAdd(&near[groups[i]], prices[i]);
  }
  __syncthreads();
  if (threadIdx.x < kGroups) atomicAdd(&sums[threadIdx.x], near[threadIdx.x]);
}

/// Each thread searches for where its part of the result begins in both columns.
__global__ void merge_columns(int n, const int* left, const int* right, int* merged) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * kEach;
  int low = max(0, first - n), high = min(first, n);
  while (low < high) {
    const int middle = (low + high) / 2;
    if (left[middle] <= right[first - middle - 1]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  for (int i = low, j = first - low; i + j < first + kEach;) {
    const int place = i + j;
    merged[place] = j == n || (i < n && left[i] <= right[j]) ? left[i++] : right[j++];
  }
}

int main() {
  Random random;
  const int rows = 2'000'000;
  const auto groups = random.integers<short>(rows, 0, kGroups - 1);
  const auto dates = random.integers<int>(rows, 0, 365);
  const auto prices = random.integers<float>(rows, 1, 100);
  DeviceArray<short> device_groups(groups);
  DeviceArray<int> device_dates(dates);
  DeviceArray<float> device_prices(prices), sums(kGroups);
  sum_by_group<<<512, 256>>>(rows, device_groups, device_dates, device_prices, sums);
  std::vector<float> expected(kGroups);
  for (int i = 0; i < rows; ++i) expected[groups[i]] += dates[i] < 300 ? prices[i] : 0;
  check("sum_by_group", sums, expected);

  const int n = 1 << 20;
  std::vector<int> left = random.integers<int>(n, 0, 1 << 30), right = random.integers<int>(n, 0, 1 << 30);
  std::sort(left.begin(), left.end());
  std::sort(right.begin(), right.end());
  DeviceArray<int> device_left(left), device_right(right), merged(2 * n);
  merge_columns<<<2 * n / kEach / 128, 128>>>(n, device_left, device_right, merged);
  std::vector<int> both(2 * n);
  std::merge(left.begin(), left.end(), right.begin(), right.end(), both.begin());
  check("merge_columns", merged, both);
}
