// FP16 matrix product on Tensor Cores through WMMA, with 64 x 64 tiles staged in shared memory.
// Usage: wmma_gemm [SIZE]
// Family: basic
#include <cuda_fp16.h>
#include <mma.h>

#include "harness.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kTile = 64;
constexpr int kPitch = kTile + 8;  // spreads the rows of a fragment over the banks
constexpr int kThreads = 128;      // four warps, each with 2 x 2 fragments

__device__ void stage(half (*tile)[kPitch], const half* corner, int n) {
  for (int i = 0; i < kTile * kTile / 8; i += kThreads) {
    const int row = (i + threadIdx.x) / 8, column = threadIdx.x % 8 * 8;
    *reinterpret_cast<uint4*>(&tile[row][column]) =
        *reinterpret_cast<const uint4*>(corner + row * n + column);
  }
}

__global__ void wmma_gemm(int n, const half* a, const half* b, float* c) {
  __shared__ __align__(32) half a_tile[kTile][kPitch];
  __shared__ __align__(32) half b_tile[kTile][kPitch];
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  const int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 32;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 4; ++i) wmma::fill_fragment(sums[i / 2][i % 2], 0.0f);

  for (int first = 0; first < n; first += kTile) {
    stage(a_tile, a + top * n + first, n);
    stage(b_tile, b + first * n + left, n);
    __syncthreads();
    for (int k = 0; k < kTile; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_parts[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_parts[2];
      for (int i = 0; i < 2; ++i) {
        wmma::load_matrix_sync(a_parts[i], &a_tile[row + 16 * i][k], kPitch);
        wmma::load_matrix_sync(b_parts[i], &b_tile[k][column + 16 * i], kPitch);
      }
      for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 2; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      float* corner = c + (top + row + 16 * i) * n + left + column + 16 * j;
      wmma::store_matrix_sync(corner, sums[i][j], n, wmma::mem_row_major);
    }
  }
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 1024, kTile);
  Random random;
  const auto a = random.integers<half>(n * n, -4, 4);
  const auto b = random.integers<half>(n * n, -4, 4);
  DeviceArray<half> device_a(a), device_b(b);
  DeviceArray<float> c(n * n);

  wmma_gemm<<<dim3(n / kTile, n / kTile), kThreads>>>(n, device_a, device_b, c);
  check_product("wmma_gemm", a, b, c, n, n, n);
}
