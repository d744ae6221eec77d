// Clusters that work in each other's shared memory: a histogram with more bins than one block holds, and a
// recurrence on rings of cells whose every step reads the next block's.
// Family: hopper
#include <cooperative_groups.h>

#include "hopper.cuh"

namespace cg = cooperative_groups;

constexpr int kThreads = 512, kBlocks = 128;
constexpr int kHistogramBlocks = 4, kBinsInBlock = 16384, kBins = kHistogramBlocks * kBinsInBlock;
constexpr int kRingBlocks = 2, kCells = 2048, kRing = kRingBlocks * kCells, kSteps = 32;

__global__ void wide_histogram(int count, const unsigned* values, unsigned* totals) {
  auto& bins = dynamic_shared<unsigned[kBinsInBlock]>();
  const cg::cluster_group cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < kBinsInBlock; i += kThreads) bins[i] = 0;
  cluster.sync();
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < count; i += kBlocks * kThreads) {
    atomicAdd(cluster.map_shared_rank(bins, values[i] / kBinsInBlock) + values[i] % kBinsInBlock, 1);
  }
  cluster.sync();
  for (int i = threadIdx.x; i < kBinsInBlock; i += kThreads) {
    if (bins[i] != 0) atomicAdd(&totals[cluster.block_rank() * kBinsInBlock + i], bins[i]);
  }
}

__host__ __device__ unsigned next_value(unsigned own, unsigned opposite) { return 3 * own + (opposite >> 1); }

__global__ void __cluster_dims__(kRingBlocks) ring_steps(unsigned* rings) {
  __shared__ unsigned cells[2][kCells];
  const cg::cluster_group cluster = cg::this_cluster();
  const auto* next_block = cluster.map_shared_rank(cells, (cluster.block_rank() + 1) % kRingBlocks);
  for (int i = threadIdx.x; i < kCells; i += kThreads) cells[0][i] = rings[blockIdx.x * kCells + i];
  for (int step = 0; step < kSteps; ++step) {
    cluster.sync();
    for (int i = 0; i < kCells / kThreads; ++i) {
      const int cell = i * kThreads + threadIdx.x;
      cells[1 - step % 2][cell] = next_value(cells[step % 2][cell], next_block[step % 2][cell]);
    }
  }
  cluster.sync();
  for (int i = threadIdx.x; i < kCells; i += kThreads) rings[blockIdx.x * kCells + i] = cells[kSteps % 2][i];
}

int main() {
  Random random;
  const auto values = random.integers<unsigned>(1 << 21, 0, kBins - 1);
  DeviceArray<unsigned> device_values(values), totals(kBins);
  launch(wide_histogram, kBlocks, kHistogramBlocks, kThreads, kBinsInBlock * sizeof(unsigned),
         int(values.size()), device_values.data(), totals.data());
  std::vector<unsigned> expected(kBins);
  for (const unsigned value : values) ++expected[value];
  check("wide_histogram", totals, expected);

  auto cells = random.integers<unsigned>(kBlocks * kCells, 0, 1 << 30);
  DeviceArray<unsigned> rings(cells);
  ring_steps<<<kBlocks, kThreads>>>(rings);
  for (int step = 0; step < kSteps; ++step) {
    const auto old = cells;
    for (std::size_t i = 0; i < cells.size(); ++i)
      cells[i] = next_value(old[i], old[i / kRing * kRing + (i + kCells) % kRing]);
  }
  check("ring_steps", rings, cells);
}
