// Parts of a multigrid solver in FP64: half a red-black sweep, and the residual on the next coarser grid.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 1280, kCoarse = kSide / 2;

__host__ __device__ bool is_inner(int x, int y) { return x > 0 && y > 0 && x < kSide - 1 && y < kSide - 1; }

__host__ __device__ double residual(const double* u, const double* f, int x, int y) {
  if (!is_inner(x, y)) return 0;
  const int i = y * kSide + x;
  return f[i] + u[i - 1] + u[i + 1] + u[i - kSide] + u[i + kSide] - 4 * u[i];
}

__global__ void smooth(double* u, const double* f, double weight) {
  const int y = blockIdx.y * blockDim.y + threadIdx.y,
            x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + y % 2;
  u[y * kSide + x] += weight * residual(u, f, x, y) / 4;
}

__host__ __device__ double restricted(const double* u, const double* f, int x, int y) {
  double sum = 0;
  for (int i = 0; i < 4; ++i) sum += residual(u, f, 2 * x + i % 2, 2 * y + i / 2);
  return sum / 4;
}

__global__ void restrict_residual(const double* u, const double* f, double* coarse) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  coarse[y * kCoarse + x] = restricted(u, f, x, y);
}

int main() {
  Random random;
  const auto u = random.reals<double>(kSide * kSide, -1, 1), f = random.reals<double>(u.size(), -1, 1);
  DeviceArray<double> device_u(u), device_f(f), coarse(kCoarse * kCoarse);

  smooth<<<dim3(kSide / 64, kSide / 8), dim3(32, 8)>>>(device_u, device_f, 1.25);
  const auto relaxed = [&](int i) {
    const int x = i % kSide, y = i / kSide;
    return u[i] + ((x + y) % 2 == 0 ? 1.25 * residual(u.data(), f.data(), x, y) / 4 : 0);
  };
  check("smooth", device_u, relaxed, 1e-12);

  restrict_residual<<<dim3(kCoarse / 16, kCoarse / 16), dim3(16, 16)>>>(device_u, device_f, coarse);
  const auto smoothed = device_u.to_host();
  check(
      "restrict_residual", coarse,
      [&](int i) { return restricted(smoothed.data(), f.data(), i % kCoarse, i / kCoarse); }, 1e-12);
}
