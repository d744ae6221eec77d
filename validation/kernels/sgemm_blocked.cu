// Matrix product with an 8 x 8 block of results in each thread's registers: bound by FFMA issue.
// Family: scientific
#include "harness.cuh"

constexpr int kTile = 128, kDepth = 8, kThreads = 256;

__device__ float4& four(float& first) { return reinterpret_cast<float4&>(first); }

__global__ void __launch_bounds__(kThreads) sgemm_blocked(int n, int k, float* a, float* b, float* c) {
  __shared__ __align__(16) float a_tile[kDepth][kTile];  // transposed
  __shared__ __align__(16) float b_tile[kDepth][kTile];
  const int thread = threadIdx.x, top = blockIdx.y * kTile, left = blockIdx.x * kTile;
  // A thread's rows, and its columns, are two runs of four, half a tile apart.
  const int row = thread / 16 * 4, column = thread % 16 * 4;
  __align__(16) float sums[8][8] = {};

  for (int first = 0; first < k; first += kDepth) {
    __align__(16) float from_a[8], from_b[8];
    four(from_a[0]) = four(a[(top + thread / 2) * k + first + thread % 2 * 4]);
    for (int i = 0; i < 4; ++i) a_tile[thread % 2 * 4 + i][thread / 2] = from_a[i];
    four(b_tile[thread / 32][thread % 32 * 4]) = four(b[(first + thread / 32) * n + left + thread % 32 * 4]);
    __syncthreads();
#pragma unroll
    for (int step = 0; step < kDepth; ++step) {
      for (int run = 0; run < 2; ++run) {
        four(from_a[4 * run]) = four(a_tile[step][row + run * kTile / 2]);
        four(from_b[4 * run]) = four(b_tile[step][column + run * kTile / 2]);
      }
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float* out = c + (top + row + i % 4 + i / 4 * kTile / 2) * n + left + column;
    for (int run = 0; run < 2; ++run) four(out[run * kTile / 2]) = four(sums[i][4 * run]);
  }
}

int main() {
  const int m = 2048, n = 1024, k = 96;
  Random random;
  const auto a = random.integers<float>(m * k, -8, 8);
  const auto b = random.integers<float>(k * n, -8, 8);
  DeviceArray<float> device_a(a), device_b(b), c(m * n);

  sgemm_blocked<<<dim3(n / kTile, m / kTile), kThreads>>>(n, k, device_a, device_b, c);
  check_product("sgemm_blocked", a, b, c, m, n, k);
}
