// CUB's block-wide radix sort of tiles, and its device-wide differences of neighbours.
// Family: library
#include <algorithm>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
#include <cub/device/device_adjacent_difference.cuh>

#include "scratch.cuh"

constexpr int kThreads = 128, kEach = 8, kTile = kThreads * kEach, kBits = 16;

__global__ void sort_tiles(int* keys) {
  using Sort = cub::BlockRadixSort<int, kThreads, kEach>;
  __shared__ Sort::TempStorage storage;
  int own[kEach];
  cub::LoadDirectBlocked(threadIdx.x, keys + blockIdx.x * kTile, own);
  Sort(storage).SortBlockedToStriped(own, 0, kBits);
  cub::StoreDirectStriped<kThreads>(threadIdx.x, keys + blockIdx.x * kTile, own);
}

int main() {
  Random random;
  const int tiles = 1024, n = 1 << 22;
  auto keys = random.integers<int>(tiles * kTile, 0, (1 << kBits) - 1);
  DeviceArray<int> device_keys(keys);
  sort_tiles<<<tiles, kThreads>>>(device_keys);
  for (auto tile = keys.begin(); tile != keys.end(); tile += kTile) std::sort(tile, tile + kTile);
  check("sort_tiles", device_keys, keys);

  const auto values = random.integers<int>(n, -1000, 1000);
  DeviceArray<int> device_values(values), differences(n);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(scratch, bytes, device_values.data(),
                                                           differences.data(), n);
  });
  check("differences", differences, [&](int i) { return values[i] - (i == 0 ? 0 : values[i - 1]); });
}
