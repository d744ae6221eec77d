// Finishes a product that was split along k. Its A holds the sums of each split, in columns that are padded
// to whole runs. Defined by the host: TILE_M and TILE_N.
#include "epilogue.cuh"

constexpr int kRun = 4, kAtOnce = 8;

extern "C" __global__ void __launch_bounds__(TILE_M / kRun * TILE_N)
    KERNEL(const __grid_constant__ Product product, unsigned splits) {
  const Place place(product, blockIdx.x, TILE_M, TILE_N);
  const int row = place.top + threadIdx.x % (TILE_M / kRun) * kRun,
            column = place.left + threadIdx.x / (TILE_M / kRun);
  if (row >= product.m || column >= product.n) return;
  Epilogue<kRun> epilogue(product, place.batch);
  const Sum* part = element<Sum>(product.a, Index{place.batch} * splits, row, column);
  Run<Sum, kRun> sums{};
#pragma unroll 1
  for (int left = splits; left > 0; left -= kAtOnce) {
    Run<Sum, kRun> parts[kAtOnce];
    for (int i = 0; i < kAtOnce; ++i, part += product.a.batch_stride) {
      if (i < left) parts[i] = *reinterpret_cast<const Run<Sum, kRun>*>(part);
    }
    for (int i = 0; i < kAtOnce * kRun; ++i) {
      if (i / kRun < left) sums.at[i % kRun] = sums.at[i % kRun] + parts[i / kRun].at[i % kRun];
    }
  }
  epilogue.finish(sums, row, column);
}
