// Prices two kinds of option along random walks: with a branch, with a selection, and sorted by kind.
#include <algorithm>

#include "../../validation/kernels/harness.cuh"

enum Kind { kAsian, kLookback };
constexpr float kStart = 100, kStrike = 95;

struct Walk {
  unsigned seed;
  float price = kStart;

  __host__ __device__ float step() {
    float normal = -3;  // roughly so, as a sum of three uniform numbers
    for (int i = 0; i < 3; ++i) {
      seed = seed * 1664525 + 1013904223;
      normal += (seed >> 8) * 0x1p-23f;
    }
    return price *= 1 + 0.01f * normal;
  }
};

__host__ __device__ float asian(Walk walk, int steps) {
  float sum = 0;
  for (int i = 0; i < steps; ++i) sum += walk.step();
  return fmaxf(sum / steps - kStrike, 0);
}

__host__ __device__ float lookback(Walk walk, int steps) {
  float highest = 0;
  for (int i = 0; i < steps; ++i) highest = fmaxf(highest, walk.step());
  return fmaxf(highest - kStrike, 0);
}

__global__ void with_branch(int steps, const int* kinds, float* payoffs) {
  const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  if (kinds[path] == kAsian) {
    payoffs[path] = asian({path}, steps);
  } else {
    payoffs[path] = lookback({path}, steps);
  }
}

__global__ void with_predicate(int steps, const int* kinds, float* payoffs) {
  const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  const bool is_asian = kinds[path] == kAsian;
  Walk walk{path};
  float value = 0;
  for (int i = 0; i < steps; ++i) {
    const float price = walk.step();
    value = is_asian ? value + price : fmaxf(value, price);
  }
  payoffs[path] = fmaxf((is_asian ? value / steps : value) - kStrike, 0);
}

int main() {
  const int blocks = 8, threads = 512, steps = 256;
  auto kinds = Random().integers<int>(blocks * threads, kAsian, kLookback);
  const auto price = [&](auto kernel) {
    DeviceArray<int> device_kinds(kinds);
    DeviceArray<float> payoffs(kinds.size());
    kernel<<<blocks, threads>>>(steps, device_kinds, payoffs);
    check(
        "payoffs", payoffs,
        [&](unsigned path) { return (kinds[path] == kAsian ? asian : lookback)({path}, steps); }, 1e-2);
  };
  price(with_branch);
  price(with_predicate);
  std::sort(kinds.begin(), kinds.end());
  price(with_branch);
}
