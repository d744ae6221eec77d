// Matrix product through tiles in shared memory: bound by shared-memory bandwidth.
// Usage: sgemm_tiled [SIZE]
// Family: basic
#include "harness.cuh"

constexpr int kTile = 16;

__global__ void sgemm_tiled(int n, const float* a, const float* b, float* c) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int column = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main(int argc, char** argv) {
  const int n = size_argument(argc, argv, 384, kTile);
  Random random;
  const auto a = random.integers<float>(n * n, -8, 8);
  const auto b = random.integers<float>(n * n, -8, 8);
  DeviceArray<float> device_a(a), device_b(b), c(n * n);

  sgemm_tiled<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(n, device_a, device_b, c);
  check_product("sgemm_tiled", a, b, c, n, n, n);
}
