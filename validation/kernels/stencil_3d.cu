// A seven-point Laplacian in FP64. Each thread marches along z with its column in registers.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 256, kPlane = kSide * kSide;

__global__ void laplacian(int depth, const double* __restrict__ in, double* __restrict__ out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1) return;
  int i = kPlane + y * kSide + x;
  double below = in[i - kPlane], centre = in[i];
  for (int z = 1; z < depth - 1; ++z, i += kPlane) {
    const double above = in[i + kPlane];
    out[i] = below + above + in[i - 1] + in[i + 1] + in[i - kSide] + in[i + kSide] - 6 * centre;
    below = centre;
    centre = above;
  }
}

int main() {
  const int depth = 48;
  const auto in = Random().integers<double>(depth * kPlane, 0, 1000);
  DeviceArray<double> device_in(in), out(in.size());

  laplacian<<<dim3(kSide / 32, kSide / 4), dim3(32, 4)>>>(depth, device_in, out);
  check("laplacian", out, [&](int i) {
    const int x = i % kSide, y = i / kSide % kSide, z = i / kPlane;
    if (x % (kSide - 1) == 0 || y % (kSide - 1) == 0 || z % (depth - 1) == 0) return 0.0;
    double sum = -6 * in[i];
    for (int step : {1, kSide, kPlane}) sum += in[i - step] + in[i + step];
    return sum;
  });
}
