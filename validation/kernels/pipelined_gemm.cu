// BF16 matrix product with three stages of cp.async in flight, ldmatrix and mma.sync.
// Family: inference
#include <cuda_bf16.h>
#include <cuda_pipeline_primitives.h>

#include "harness.cuh"
#include "tensor_core.cuh"

constexpr int kTile = 128, kDepth = 32, kStages = 3;
constexpr int kThreads = 256;  // eight warps, each with 64 x 32 results

struct Stage {
  nv_bfloat16 a[kTile][kDepth + 8], b[kDepth][kTile + 8];
};

__global__ void __launch_bounds__(kThreads)
    pipelined_gemm(int n, int k, const nv_bfloat16* a, const nv_bfloat16* b, float* c) {
  extern __shared__ __align__(16) Stage stages[];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, row = warp / 4 * 64, column = warp % 4 * 32;
  const int top = blockIdx.y * kTile, left = blockIdx.x * kTile, steps = k / kDepth;
  const auto fetch = [&](int step) {
    Stage& stage = stages[step % kStages];
    for (int half = 0; half < 2 && step < steps; ++half) {
      const int i = half * kThreads + threadIdx.x, first = step * kDepth;
      __pipeline_memcpy_async(&stage.a[i / 4][i % 4 * 8], a + (top + i / 4) * k + first + i % 4 * 8, 16);
      __pipeline_memcpy_async(&stage.b[i / 16][i % 16 * 8], b + (first + i / 16) * n + left + i % 16 * 8, 16);
    }
    __pipeline_commit();
  };

  float sums[4][4][4] = {};
  for (int step = 0; step < kStages - 1; ++step) fetch(step);
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
    fetch(step + kStages - 1);
    const Stage& stage = stages[step % kStages];
#pragma unroll
    for (int depth = 0; depth < kDepth; depth += 16) {
      unsigned a_parts[4][4], b_parts[2][4];
      for (int i = 0; i < 4; ++i)
        load_matrices(a_parts[i], &stage.a[row + 16 * i + lane % 16][depth + lane / 16 * 8]);
      for (int j = 0; j < 2; ++j) {
        load_matrices_transposed(b_parts[j], &stage.b[depth + lane % 16][column + 16 * j + lane / 16 * 8]);
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) mma_bf16(sums[i][j], a_parts[i], b_parts[j / 2] + j % 2 * 2);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      float* corner = c + (top + row + 16 * i + lane / 4) * n + left + column + 8 * j + lane % 4 * 2;
      *reinterpret_cast<float2*>(corner) = {sums[i][j][0], sums[i][j][1]};
      *reinterpret_cast<float2*>(corner + 8 * n) = {sums[i][j][2], sums[i][j][3]};
    }
  }
}

int main() {
  const int m = 1024, n = 1536, k = 768, shared_bytes = kStages * sizeof(Stage);
  Random random;
  const auto a = random.integers<nv_bfloat16>(m * k, -4, 4);
  const auto b = random.integers<nv_bfloat16>(k * n, -4, 4);
  DeviceArray<nv_bfloat16> device_a(a), device_b(b);
  DeviceArray<float> c(m * n);

  cuda_check(cudaFuncSetAttribute(pipelined_gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  pipelined_gemm<<<dim3(n / kTile, m / kTile), kThreads, shared_bytes>>>(n, k, device_a, device_b, c);
  check_product("pipelined_gemm", a, b, c, m, n, k);
}
