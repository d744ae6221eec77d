// One token through a linear layer with 4-bit weights, scaled in groups of 128 and unpacked to FP16 pairs.
// Family: inference
#include <cuda_fp16.h>

#include "harness.cuh"

constexpr int kGroup = 128;

struct alignas(16) Eight {
  half2 pairs[4];
};

/// Of a word's eight weights, the even ones fill the low half and the odd ones the high half.
__host__ __device__ int shift_of(int weight) { return weight % 2 * 16 + weight / 2 * 4; }

__device__ half2 unpack(unsigned word, int pair) {
  // A nibble in the low bits of 1024.0 counts in ones; taking 1032 away leaves -8 to 7.
  const unsigned bits = (word >> shift_of(2 * pair) & 0x000f000f) | 0x64006400;
  return reinterpret_cast<const half2&>(bits) - __float2half2_rn(1032);
}

/// A warp for each output; a lane takes 32 weights at a time.
__global__ void int4_gemv(int k, const Eight* x, const uint4* weights, const half* scales, float* y) {
  const int output = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = threadIdx.x; i < k / 32; i += 32) {
    const uint4 packed = weights[output * (k / 32) + i];
    const unsigned words[] = {packed.x, packed.y, packed.z, packed.w};
    half2 partial = {};
    for (int word = 0; word < 4; ++word) {
      const Eight inputs = x[4 * i + word];
      for (int pair = 0; pair < 4; ++pair)
        partial = __hfma2(unpack(words[word], pair), inputs.pairs[pair], partial);
    }
    sum += float(scales[output * (k / kGroup) + i * 32 / kGroup]) *
           (__low2float(partial) + __high2float(partial));
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) y[output] = sum;
}

int main() {
  const int k = 4096, n = 8192;
  Random random;
  const auto x = random.integers<float>(k, -4, 4);
  const auto scales = random.integers<half>(n * k / kGroup, 1, 8);
  std::vector<unsigned> weights(n * k / 8);
  for (unsigned& word : weights) word = random.bits();
  DeviceArray<half> device_x(std::vector<half>(x.begin(), x.end())), device_scales(scales);
  DeviceArray<unsigned> device_weights(weights);
  DeviceArray<float> y(n);

  int4_gemv<<<n / 4, dim3(32, 4)>>>(k, device_x.as<Eight>(), device_weights.as<uint4>(), device_scales, y);
  check("int4_gemv", y, [&](int output) {
    double sum = 0;
    for (int first = output * k; first < (output + 1) * k; first += kGroup) {
      float group = 0;
      for (int i = first; i < first + kGroup; ++i)
        group += (int(weights[i / 8] >> shift_of(i % 8) & 15) - 8) * x[i % k];
      sum += group * float(scales[first / kGroup]);
    }
    return sum;
  });
}
