// One stream-and-collide step of a D2Q9 fluid: nine misaligned streams in, nine aligned ones out.
// Family: scientific
#include "harness.cuh"

constexpr int kWidth = 1024, kHeight = 768, kCells = kWidth * kHeight;

__host__ __device__ void update_cell(int x, int y, const float* in, float* out) {
  float f[9], density = 0, flow_x = 0, flow_y = 0;
  for (int q = 0; q < 9; ++q) {
    const int dx = q % 3 - 1, dy = q / 3 - 1;
    f[q] = in[q * kCells + (y - dy + kHeight) % kHeight * kWidth + (x - dx + kWidth) % kWidth];
    density += f[q];
    flow_x += dx * f[q];
    flow_y += dy * f[q];
  }
  const float u = flow_x / density, v = flow_y / density;
  for (int q = 0; q < 9; ++q) {
    const int dx = q % 3 - 1, dy = q / 3 - 1;
    const float weight = (dx ? 1.0f / 6 : 2.0f / 3) * (dy ? 1.0f / 6 : 2.0f / 3), along = dx * u + dy * v;
    const float settled = weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
    out[q * kCells + y * kWidth + x] = f[q] + 1.2f * (settled - f[q]);
  }
}

__global__ void stream_and_collide(const float* __restrict__ in, float* __restrict__ out) {
  update_cell(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y, in, out);
}

int main() {
  const auto in = Random().reals(9 * kCells, 0.05f, 0.2f);
  DeviceArray<float> device_in(in), out(in.size());

  stream_and_collide<<<dim3(kWidth / 128, kHeight), 128>>>(device_in, out);
  std::vector<float> expected(in.size());
  for (int i = 0; i < kCells; ++i) update_cell(i % kWidth, i / kWidth, in.data(), expected.data());
  check("stream_and_collide", out, expected, 1e-5);
}
