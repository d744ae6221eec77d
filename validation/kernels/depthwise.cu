// A depthwise convolution in FP16 with the channels last, and the unfolding of patches for a dense one.
// Family: inference
#include <cuda_fp16.h>

#include "harness.cuh"

constexpr int kSide = 112, kChannels = 96, kPairs = kChannels / 2, kPlanes = 24;

__host__ __device__ bool is_inside(int x, int y) { return x >= 0 && x < kSide && y >= 0 && y < kSide; }

__global__ void depthwise(const half2* in, const half2* weights, half2* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, pair = i % kPairs;
  const int x = i / kPairs % kSide, y = i / kPairs / kSide;
  half2 sum{};
  for (int tap = 0; tap < 9; ++tap) {
    const int from_x = x + tap % 3 - 1, from_y = y + tap / 3 - 1;
    if (is_inside(from_x, from_y))
      sum = __hfma2(in[(from_y * kSide + from_x) * kPairs + pair], weights[tap * kPairs + pair], sum);
  }
  out[i] = __hmax2(sum, half2{});
}

__host__ __device__ float patch_value(const float* in, int plane, int tap, int pixel) {
  const int x = pixel % kSide + tap % 3 - 1, y = pixel / kSide + tap / 3 - 1;
  return is_inside(x, y) ? in[(plane * kSide + y) * kSide + x] : 0;
}

__global__ void unfold(const float* in, float* patches) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
  patches[row * kSide * kSide + pixel] = patch_value(in, row / 9, row % 9, pixel);
}

int main() {
  Random random;
  const auto in = random.integers<std::int8_t>(kSide * kSide * kChannels, -8, 8);
  const auto weights = random.integers<std::int8_t>(9 * kChannels, -4, 4);
  DeviceArray<half> device_in(converted<half>(in)), device_weights(converted<half>(weights)), out(in.size());
  depthwise<<<in.size() / 2 / 128, 128>>>(device_in.as<half2>(), device_weights.as<half2>(), out.as<half2>());
  check("depthwise", out, [&](int i) {
    int sum = 0;
    for (int tap = 0; tap < 9; ++tap) {
      const int x = i / kChannels % kSide + tap % 3 - 1, y = i / kChannels / kSide + tap / 3 - 1;
      if (is_inside(x, y))
        sum += in[(y * kSide + x) * kChannels + i % kChannels] * weights[tap * kChannels + i % kChannels];
    }
    return max(sum, 0);
  });

  constexpr int kPixels = kSide * kSide;
  const auto planes = random.reals(kPlanes * kPixels, -1, 1);
  DeviceArray<float> device_planes(planes), patches(9 * planes.size());
  unfold<<<dim3(kPixels / 256, 9 * kPlanes), 256>>>(device_planes, patches);
  check("unfold", patches,
        [&](int i) { return patch_value(planes.data(), i / kPixels / 9, i / kPixels % 9, i % kPixels); });
}
