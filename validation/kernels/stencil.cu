// One Jacobi step of the five-point heat stencil, whose neighbours come from L1 and L2.
// Family: basic
#include "harness.cuh"

__host__ __device__ float relaxed(int width, int height, const float* grid, int x, int y) {
  const int i = y * width + x;
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1) return grid[i];
  return 0.5f * grid[i] + 0.125f * (grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]);
}

__global__ void stencil(int width, int height, const float* in, float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) out[y * width + x] = relaxed(width, height, in, x, y);
}

int main() {
  const int width = 2048, height = 2048;
  const auto in = Random().integers<float>(width * height, 0, 1000);
  DeviceArray<float> device_in(in), out(in.size());

  stencil<<<dim3(width / 32, height / 16), dim3(32, 16)>>>(width, height, device_in, out);
  check("stencil", out, [&](int i) { return relaxed(width, height, in.data(), i % width, i / width); });
}
