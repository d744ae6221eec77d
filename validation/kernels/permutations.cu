// Moving data only: planes to interleaved channels in FP16, and a bit-reversed order.
// Family: irregular
// Held out: written and measured after the last change to the model
#include <cuda_fp16.h>

#include "harness.cuh"

constexpr int kChannels = 64, kPixels = 192 * 192, kBits = 20;

__global__ void channels_last(const float* planes, half* pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  pixels[i] = planes[i % kChannels * kPixels + i / kChannels];
}

__global__ void reverse_bits(const float2* in, float2* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[__brev(i) >> (32 - kBits)];
}

int main() {
  const auto values = Random().integers<float>(kChannels * kPixels, -999, 999);
  DeviceArray<float> device_values(values), reversed(2 << kBits);
  DeviceArray<half> pixels(values.size());

  channels_last<<<values.size() / 256, 256>>>(device_values, pixels);
  check("channels_last", pixels, [&](int i) { return values[i % kChannels * kPixels + i / kChannels]; });

  reverse_bits<<<(1 << kBits) / 256, 256>>>(device_values.as<float2>(), reversed.as<float2>());
  check("reverse_bits", reversed, [&](int i) {
    int from = 0;
    for (int bit = 0; bit < kBits; ++bit) from = 2 * from + (i / 2 >> bit & 1);
    return values[2 * from + i % 2];
  });
}
