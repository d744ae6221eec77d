// A linear layer with INT8 weights: dp4a for one token, Tensor Cores for a batch.
// Family: inference
#include "harness.cuh"
#include "tensor_core.cuh"

constexpr int kTile = 64, kDepth = 128, kThreads = 128;

/// A warp for each output. `k` counts groups of sixteen inputs.
__global__ void int8_gemv(int k, const int4* x, const int4* weights, int* y) {
  const int output = blockIdx.x * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int i = threadIdx.x; i < k; i += 32) {
    const int4 a = x[i], w = weights[output * k + i];
    sum = __dp4a(a.x, w.x, __dp4a(a.y, w.y, __dp4a(a.z, w.z, __dp4a(a.w, w.w, sum))));
  }
  sum = __reduce_add_sync(kFullWarp, sum);
  if (threadIdx.x == 0) y[output] = sum;
}

__device__ void stage(signed char (*tile)[kDepth + 16], const signed char* corner, int k) {
  for (int first = 0; first < kTile; first += kThreads / 8) {
    const int row = first + threadIdx.x / 8, column = threadIdx.x % 8 * 16;
    *reinterpret_cast<int4*>(&tile[row][column]) = *reinterpret_cast<const int4*>(corner + row * k + column);
  }
}

/// Each warp makes 16 tokens' 64 outputs.
__global__ void int8_gemm(int n, int k, const signed char* x, const signed char* weights, int* y) {
  __shared__ __align__(16) signed char x_tile[kTile][kDepth + 16], weight_tile[kTile][kDepth + 16];
  const int lane = threadIdx.x % 32, row = threadIdx.x / 32 * 16, top = blockIdx.y * kTile,
            left = blockIdx.x * kTile;
  int sums[8][4] = {};
  for (int first = 0; first < k; first += kDepth) {
    stage(x_tile, x + top * k + first, k);
    stage(weight_tile, weights + left * k + first, k);
    __syncthreads();
#pragma unroll
    for (int step = 0; step < kDepth; step += 32) {
      unsigned a[4], b[4];
      load_matrices(a, &x_tile[row + lane % 16][step + lane / 16 * 16]);
      for (int part = 0; part < 8; part += 2) {
        load_matrices(b, &weight_tile[8 * part + lane % 8 + lane / 16 * 8][step + lane / 8 % 2 * 16]);
        mma_int8(sums[part], a, b);
        mma_int8(sums[part + 1], a, b + 2);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int part = 0; part < 8; ++part) {
    int* corner = y + (top + row + lane / 4) * n + left + 8 * part + lane % 4 * 2;
    *reinterpret_cast<int2*>(corner) = {sums[part][0], sums[part][1]};
    *reinterpret_cast<int2*>(corner + 8 * n) = {sums[part][2], sums[part][3]};
  }
}

int main() {
  const int tokens = 128, k = 4096, n = 8192, batch_n = 2048;
  Random random;
  const auto x = random.integers<signed char>(tokens * k, -128, 127);
  auto weights = random.integers<signed char>(n * k, -128, 127);  // a row for each output
  DeviceArray<signed char> device_x(x), device_weights(weights);
  DeviceArray<int> y(n), batch_y(tokens * batch_n);

  int8_gemv<<<n / 4, dim3(32, 4)>>>(k / 16, device_x.as<int4>(), device_weights.as<int4>(), y);
  check_product("int8_gemv", weights, x, y, n, 1, k);
  int8_gemm<<<dim3(batch_n / kTile, tokens / kTile), kThreads>>>(batch_n, k, device_x, device_weights,
                                                                 batch_y);
  weights.resize(batch_n * k);
  check_product("int8_gemm", x, transposed(weights, batch_n, k), batch_y, tokens, batch_n, k);
}
