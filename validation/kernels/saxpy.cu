// y = a x + y with one element for each thread: bound by DRAM bandwidth.
// Family: basic
#include "harness.cuh"

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 1 << 22;
  Random random;
  const auto x = random.integers<float>(n, -1000, 1000);
  const auto y = random.integers<float>(n, -1000, 1000);
  DeviceArray<float> device_x(x), device_y(y);

  saxpy<<<divide_up(n, 256), 256>>>(n, 2.5f, device_x, device_y);
  check("saxpy", device_y, [&](int i) { return 2.5f * x[i] + y[i]; });
}
