// Matrix product with a thread for each element, straight from global memory: bound by L1.
// Family: basic
#include "harness.cuh"

__global__ void sgemm_naive(int n, const float* a, const float* b, float* c) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

int main() {
  const int n = 352;
  Random random;
  const auto a = random.integers<float>(n * n, -8, 8);
  const auto b = random.integers<float>(n * n, -8, 8);
  DeviceArray<float> device_a(a), device_b(b), c(n * n);

  sgemm_naive<<<dim3(divide_up(n, 32), divide_up(n, 8)), dim3(32, 8)>>>(n, device_a, device_b, c);
  check_product("sgemm_naive", a, b, c, n, n, n);
}
