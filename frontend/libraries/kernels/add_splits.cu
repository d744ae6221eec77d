// Finishes a product that was split along k. Its A holds the sums of each split, in columns that are padded
// to whole runs. Defined by the host: TILE_M and TILE_N.
#include "epilogue.cuh"

constexpr int kRun = 4;

extern "C" __global__ void __launch_bounds__(TILE_M / kRun * TILE_N)
    KERNEL(const __grid_constant__ Product product, unsigned splits) {
  const Place place(product, blockIdx.x, TILE_M, TILE_N);
  const int row = place.top + threadIdx.x % (TILE_M / kRun) * kRun,
            column = place.left + threadIdx.x / (TILE_M / kRun);
  if (row >= product.m || column >= product.n) return;
  const Sum* const first = element<Sum>(product.a, Index{place.batch} * splits, row, column);
  Run<Sum, kRun> sums{};
#pragma unroll 4
  for (int split = 0; split < splits; ++split) {
    const auto part = *reinterpret_cast<const Run<Sum, kRun>*>(first + split * product.a.batch_stride);
    for (int i = 0; i < kRun; ++i) sums.at[i] = sums.at[i] + part.at[i];
  }
  Epilogue<kRun>(product, place.batch).finish(sums, row, column);
}
