// Work whose size only the device knows: long rows of a sparse product, a reduction that launches its next
// stage, and a merge sort that sorts its halves in children and merges them in a tail launch.
// Family: children
// Held out: the costs of launches from the device were set by microbenchmarks alone.
#include <algorithm>
#include <numeric>

#include "harness.cuh"

constexpr int kRows = 8192, kLongRow = 64, kValues = 1 << 20, kKeys = 8192, kRun = 256;

__global__ void long_row(const int* columns, int count, const int* x, int* sum) {
  const int entry = blockIdx.x * blockDim.x + threadIdx.x;
  const int part = __reduce_add_sync(kFullWarp, entry < count ? x[columns[entry]] : 0);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, part);
}

__global__ void rows(const int* starts, const int* columns, const int* x, int* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x, first = starts[row], count = starts[row + 1] - first;
  if (count >= kLongRow) {
    long_row<<<divide_up(count, 128), 128, 0, cudaStreamFireAndForget>>>(columns + first, count, x, y + row);
    return;
  }
  int sum = 0;
  for (int entry = first; entry < first + count; ++entry) sum += x[columns[entry]];
  y[row] = sum;
}

/// Each stage leaves a sum for each warp behind its input.
__global__ void stage(int* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x, sums = count / 32;
  const int sum = __reduce_add_sync(kFullWarp, values[index]);
  if (index % 32 == 0) values[count + index / 32] = sum;
  if (index == 0 && sums > 1)
    stage<<<divide_up(sums, 256), min(sums, 256), 0, cudaStreamTailLaunch>>>(values + count, sums);
}

__global__ void rank_run(const int* from, int* to) {
  __shared__ int run[kRun];
  const int key = run[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  int rank = 0;
  for (int other = 0; other < kRun; ++other) rank += run[other] < key;
  to[rank] = key;
}

__global__ void merge(const int* from, int* to, int half) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x, key = from[index];
  const int* other = index < half ? from + half : from;
  int low = 0;
  for (int high = half; low < high;) {
    const int middle = (low + high) / 2;
    other[middle] < key ? low = middle + 1 : high = middle;
  }
  to[index % half + low] = key;
}

/// The keys are distinct.
__global__ void merge_sort(const int* keys, int* to, int* spare, int count) {
  const int half = count / 2;
  for (const int start : {0, half}) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (half == kRun) {
      rank_run<<<1, kRun, 0, stream>>>(keys + start, spare + start);
    } else {
      merge_sort<<<1, 1, 0, stream>>>(keys + start, spare + start, to + start, half);
    }
    cudaStreamDestroy(stream);
  }
  merge<<<count / 256, 256, 0, cudaStreamTailLaunch>>>(spare, to, half);
}

int main() {
  Random random;
  std::vector<int> starts{0};
  for (int row = 0; row < kRows; ++row)
    starts.push_back(starts.back() + (random.below(64) == 0 ? 500 + random.below(3000) : random.below(16)));
  const auto columns = random.integers<int>(starts.back(), 0, kRows - 1);
  const auto x = random.integers<int>(kRows, -9, 9);
  DeviceArray<int> device_starts(starts), device_columns(columns), device_x(x), y(kRows);
  rows<<<kRows / 128, 128>>>(device_starts, device_columns, device_x, y);
  check("rows", y, [&](std::size_t row) {
    return std::accumulate(columns.begin() + starts[row], columns.begin() + starts[row + 1], 0,
                           [&](int sum, int column) { return sum + x[column]; });
  });

  auto values = random.integers<int>(kValues, -9, 9);
  const int total = std::accumulate(values.begin(), values.end(), 0);
  values.resize((kValues * 32 - 1) / 31);
  DeviceArray<int> stages(values);
  stage<<<kValues / 256, 256>>>(stages, kValues);
  check_value("stage", 0, stages.to_host().back(), total);

  std::vector<int> keys(kKeys);
  std::iota(keys.begin(), keys.end(), 0);
  for (int key = 1; key < kKeys; ++key) std::swap(keys[key], keys[random.below(key + 1)]);
  DeviceArray<int> unsorted(keys), sorted(kKeys), spare(kKeys);
  merge_sort<<<1, 1>>>(unsorted, sorted, spare, kKeys);
  check("merge_sort", sorted, [](std::size_t index) { return index; });
}
