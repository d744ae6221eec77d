// Many small systems at once: Lorenz's equations by Runge and Kutta, and the potential of charges on a grid.
// Family: scientific
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kSystems = 1 << 15, kSteps = 64, kCharges = 256, kSide = 256;

__host__ __device__ double3 moved(double3 p, double3 slope, double time) {
  return {p.x + slope.x * time, p.y + slope.y * time, p.z + slope.z * time};
}

__host__ __device__ double3 slope_at(double3 p) {
  return {10 * (p.y - p.x), p.x * (28 - p.z) - p.y, p.x * p.y - 8.0 / 3 * p.z};
}

__host__ __device__ double final_height(double start) {
  constexpr double kStep = 0.005;
  double3 p{start, 1, 20};
  for (int step = 0; step < kSteps; ++step) {
    const double3 a = slope_at(p), b = slope_at(moved(p, a, kStep / 2));
    const double3 c = slope_at(moved(p, b, kStep / 2)), d = slope_at(moved(p, c, kStep));
    p = moved(p, moved(moved(a, d, 1), moved(b, c, 1), 2), kStep / 6);
  }
  return p.z;
}

__global__ void lorenz(double* heights) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  heights[i] = final_height(i * 1e-4);
}

__host__ __device__ float potential_at(const float4* charges, int x, int y) {
  float sum = 0;
  for (int i = 0; i < kCharges; ++i) {
    const float4 charge = charges[i];
    const float dx = x - charge.x, dy = y - charge.y;
    sum += charge.w * rsqrtf(dx * dx + dy * dy + charge.z * charge.z);
  }
  return sum;
}

__global__ void potentials(const float4* __restrict__ charges, float* grid) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  grid[y * kSide + x] = potential_at(charges, x, y);
}

int main() {
  DeviceArray<double> heights(kSystems);
  lorenz<<<kSystems / 64, 64>>>(heights);
  check("lorenz", heights, [](int i) { return final_height(i * 1e-4); }, 1e-9);

  Random random;
  std::vector<float4> charges(kCharges);
  for (float4& charge : charges)
    charge = {random.between(0, kSide), random.between(0, kSide), random.between(1, 9), 1};
  DeviceArray<float4> device_charges(charges);
  DeviceArray<float> grid(kSide * kSide);
  potentials<<<dim3(kSide / 16, kSide / 8), dim3(16, 8)>>>(device_charges, grid);
  check("potentials", grid, [&](int i) { return potential_at(charges.data(), i % kSide, i / kSide); }, 1e-4);
}
