// A matrix product of size 512 and of size 511, and products with and without 2:4 sparsity.
#include <cuda_fp16.h>
#include <mma.h>

#include "../../validation/kernels/harness.cuh"
#include "../../validation/kernels/tensor_core.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kTile = 64, kPitch = kTile + 8, kThreads = 128;

/// Rows that start at a multiple of 16 bytes move eight elements at a time. Others move one by one.
__device__ void stage(half (*tile)[kPitch], const half* matrix, int n, int top, int left) {
  if (n % kTile == 0) {
    for (int i = 0; i < kTile * kTile; i += 8 * kThreads) {
      const int row = (i + 8 * threadIdx.x) / kTile, column = 8 * threadIdx.x % kTile;
      *reinterpret_cast<uint4*>(&tile[row][column]) =
          *reinterpret_cast<const uint4*>(&matrix[(top + row) * n + left + column]);
    }
  } else {
    for (int i = 0; i < kTile * kTile; i += kThreads) {
      const int row = (i + threadIdx.x) / kTile, column = threadIdx.x % kTile;
      tile[row][column] =
          top + row < n && left + column < n ? matrix[(top + row) * n + left + column] : half(0);
    }
  }
}

__global__ void product(int n, const half* a, const half* b, float* c) {
  __shared__ __align__(32) half a_tile[kTile][kPitch];
  __shared__ __align__(32) half b_tile[kTile][kPitch];
  __shared__ __align__(32) float c_tile[kTile][kTile];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile, row = threadIdx.x / 32 * 16;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4];
  for (auto& sum : sums) wmma::fill_fragment(sum, 0.0f);

  for (int first = 0; first < n; first += kTile) {
    stage(a_tile, a, n, top, first);
    stage(b_tile, b, n, first, left);
    __syncthreads();
    for (int k = 0; k < kTile; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
      wmma::load_matrix_sync(a_part, &a_tile[row][k], kPitch);
      for (int i = 0; i < 4; ++i) {
        wmma::load_matrix_sync(b_part, &b_tile[k][16 * i], kPitch);
        wmma::mma_sync(sums[i], a_part, b_part, sums[i]);
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < 4; ++i)
    wmma::store_matrix_sync(&c_tile[row][16 * i], sums[i], kTile, wmma::mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x; i < kTile * kTile; i += kThreads) {
    const int y = top + i / kTile, x = left + i % kTile;
    if (y < n && x < n) c[y * n + x] = c_tile[i / kTile][i % kTile];
  }
}

/// Adds up 16 x 32 by 32 x 8 products in registers. B is all ones, and A has ones in every other column.
template <bool kSparse>
__global__ void half_zeros(int rounds, float* results) {
  constexpr unsigned kOneZero = 0x00003c00, kOneOne = 0x3c003c00, kEvenColumns = 0x88888888;
  const unsigned a[4] = {kOneZero, kOneZero, kOneZero, kOneZero}, b[2] = {kOneOne, kOneOne};
  float sums[4][4];
  for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] = i;
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) {
      if (kSparse) {
        asm("mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 "
            "{%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4,%4,%4}, {%0,%1,%2,%3}, %5, 0;"
            : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
            : "r"(kOneOne), "r"(kEvenColumns));
      } else {
        mma_fp16(sum, a, b);
        mma_fp16(sum, a, b);
      }
    }
  }
  results[threadIdx.x] = sums[0][0] + sums[1][0] + sums[2][0] + sums[3][0];
}

int main() {
  for (const int n : {512, 511}) {
    Random random;
    const auto a = random.integers<half>(n * n, -4, 4), b = random.integers<half>(n * n, -4, 4);
    DeviceArray<half> device_a(a), device_b(b);
    DeviceArray<float> c(n * n);
    product<<<dim3(divide_up(n, kTile), divide_up(n, kTile)), kThreads>>>(n, device_a, device_b, c);
    check_product("product", a, b, c, n, n, n);
  }
  for (const auto kernel : {half_zeros<false>, half_zeros<true>}) {
    const int threads = 512, rounds = 256;
    DeviceArray<float> results(threads);
    kernel<<<1, threads>>>(rounds, results);
    check("half_zeros", results, [&](int) { return 4 * 16 * rounds + 24; });
  }
}
