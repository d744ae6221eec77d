// Resident blocks stream two arrays, with a chain of multiply-adds on each pair (RRZE's gpu-roofline).
// Usage: roofline 0|16|48|112
#include "figure.cuh"

constexpr int kThreads = 256;

template <int kChain>
__global__ void roofline(int trips, int pitch, const float* __restrict__ a, const float* __restrict__ b,
                         float* out) {
  a += blockIdx.x * pitch + threadIdx.x;
  b += blockIdx.x * pitch + threadIdx.x;
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < 2 * trips; i += 2) {
    const float a0 = a[i * kThreads], b0 = b[i * kThreads], a1 = a[(i + 1) * kThreads],
                b1 = b[(i + 1) * kThreads];
    float v0 = a0 - b0, v1 = a1 - b1;
#pragma unroll
    for (int link = 0; link < kChain; ++link) {
      v0 = v0 * a0 - b0;
      v1 = v1 * a1 - b1;
    }
    sum += v0 + v1;
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

int main(int argc, char** argv) {
  const int chain = argc == 2 ? std::atoi(argv[1]) : -1;
  const auto kernel = chain == 0    ? roofline<0>
                      : chain == 16 ? roofline<16>
                      : chain == 48 ? roofline<48>
                                    : roofline<112>;
  require(chain == 0 || chain == 16 || chain == 48 || chain == 112, "usage: roofline 0|16|48|112");
  // The blocks' parts lie closer than the published 4,000 rows, which would take gigabytes.
  const int blocks = sm_count() * blocks_per_sm(kernel, kThreads), few = 2, many = chain < 100 ? 10 : 5,
            pitch = 32 * kThreads;
  DeviceArray<float> a(blocks * pitch), b(blocks * pitch), out(blocks);
  for (const int trips : {few, many}) kernel<<<blocks, kThreads>>>(trips, pitch, a, b, out);
  print_recipe(Caches::Cold, {-1, 1}, 16.0 * (many - few) * blocks * kThreads);
}
