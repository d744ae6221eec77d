// A matrix product straight from global memory, through tiles in shared memory, and with tiles in registers
// too.
#include "../../validation/kernels/harness.cuh"

constexpr int kSize = 384, kDepth = 96, kSide = 16;

__global__ void direct(const float* a, const float* b, float* c) {
  const int column = blockIdx.x * kSide + threadIdx.x, row = blockIdx.y * kSide + threadIdx.y;
  float sum = 0;
#pragma unroll 8
  for (int k = 0; k < kDepth; ++k) sum += a[row * kDepth + k] * b[k * kSize + column];
  c[row * kSize + column] = sum;
}

/// Each thread makes `kEach` x `kEach` elements.
template <int kEach>
__global__ void tiled(const float* a, const float* b, float* c) {
  constexpr int kTile = kSide * kEach;
  __shared__ __align__(16) float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int x = threadIdx.x * kEach, y = threadIdx.y * kEach;
  const int column = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;
  float sums[kEach * kEach] = {};
  for (int first = 0; first < kDepth; first += kTile) {
    for (int i = 0; i < kEach * kEach; ++i) {
      const int down = i / kEach, across = i % kEach;
      a_tile[y + down][x + across] = a[(row + down) * kDepth + first + x + across];
      b_tile[y + down][x + across] = b[(first + y + down) * kSize + column + across];
    }
    __syncthreads();
    for (int k = 0; k < kTile; ++k) {
      for (int i = 0; i < kEach * kEach; ++i) sums[i] += a_tile[y + i / kEach][k] * b_tile[k][x + i % kEach];
    }
    __syncthreads();
  }
  for (int i = 0; i < kEach * kEach; ++i) c[(row + i / kEach) * kSize + column + i % kEach] = sums[i];
}

int main() {
  Random random;
  const auto a = random.integers<float>(kSize * kDepth, -8, 8),
             b = random.integers<float>(kDepth * kSize, -8, 8);
  DeviceArray<float> device_a(a), device_b(b);
  for (const auto [kernel, tile] : {std::pair{direct, kSide}, {tiled<1>, kSide}, {tiled<2>, 2 * kSide}}) {
    DeviceArray<float> c(kSize * kSize);
    kernel<<<dim3(kSize / tile, kSize / tile), dim3(kSide, kSide)>>>(device_a, device_b, c);
    check_product("product", a, b, c, kSize, kSize, kDepth);
  }
}
