// A step of the shallow-water equations, and the fastest wave, which limits the next.
// Family: scientific
#include "harness.cuh"

constexpr int kSide = 1024, kCells = kSide * kSide;

struct Water {
  const float *depth, *flow_x, *flow_y;
};

__host__ __device__ float3 stepped(Water water, int x, int y) {
  float3 next{};
  for (int side = 0; side < 4; ++side) {
    const int sign = side % 2 * 2 - 1, dx = side < 2 ? sign : 0, dy = sign - dx;
    const int i = (y + dy + kSide) % kSide * kSide + (x + dx + kSide) % kSide;
    const float h = water.depth[i], u = water.flow_x[i], v = water.flow_y[i];
    const float speed = (dx * u + dy * v) / h, pressure = 4.9f * h * h;
    next.x += 0.25f * h - 0.05f * speed * h;
    next.y += 0.25f * u - 0.05f * (speed * u + dx * pressure);
    next.z += 0.25f * v - 0.05f * (speed * v + dy * pressure);
  }
  return next;
}

__global__ void advance(Water water, float* next) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float3 cell = stepped(water, x, y);
  next[y * kSide + x] = cell.x;
  next[kCells + y * kSide + x] = cell.y;
  next[2 * kCells + y * kSide + x] = cell.z;
}

__host__ __device__ float wave_speed(Water water, int i) {
  return hypotf(water.flow_x[i], water.flow_y[i]) / water.depth[i] + sqrtf(9.8f * water.depth[i]);
}

__global__ void fastest_wave(Water water, float* fastest) {
  __shared__ float speeds[256];
  speeds[threadIdx.x] = wave_speed(water, blockIdx.x * 256 + threadIdx.x);
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) speeds[threadIdx.x] = fmaxf(speeds[threadIdx.x], speeds[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) atomicMax(reinterpret_cast<int*>(fastest), __float_as_int(speeds[0]));
}

int main() {
  const auto state = Random().reals(3 * kCells, 1, 2);
  DeviceArray<float> device_state(state), next(state.size()), fastest(1);
  const auto water_at = [](const float* first) { return Water{first, first + kCells, first + 2 * kCells}; };

  advance<<<dim3(kSide / 32, kSide / 4), dim3(32, 4)>>>(water_at(device_state), next);
  const auto expected = [&](int i) {
    const float3 cell = stepped(water_at(state.data()), i % kSide, i / kSide % kSide);
    return i < kCells ? cell.x : i < 2 * kCells ? cell.y : cell.z;
  };
  check("advance", next, expected, 1e-5);

  fastest_wave<<<kCells / 256, 256>>>(water_at(device_state), fastest);
  float most = 0;
  for (int i = 0; i < kCells; ++i) most = fmaxf(most, wave_speed(water_at(state.data()), i));
  check("fastest_wave", fastest, std::vector{most}, 1e-5);
}
