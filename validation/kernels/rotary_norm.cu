// RMS normalisation of FP16 rows, a warp for each, and rotary position embedding.
// Family: inference
#include <cuda_fp16.h>

#include "harness.cuh"

constexpr int kTokens = 2048, kWidth = 2048, kHead = 128;

__global__ void rms_norm(const half2* in, const half2* gains, half2* out) {
  const int row = (blockIdx.x * blockDim.y + threadIdx.y) * kWidth / 2;
  float squares = 0;
  for (int i = threadIdx.x; i < kWidth / 2; i += 32) {
    const float2 pair = __half22float2(in[row + i]);
    squares += pair.x * pair.x + pair.y * pair.y;
  }
  const half2 scale = __float2half2_rn(rsqrtf(warp_sum(squares) / kWidth + 1e-6f));
  for (int i = threadIdx.x; i < kWidth / 2; i += 32) out[row + i] = in[row + i] * scale * gains[i];
}

__host__ __device__ float angle(int token, int pair) { return token * exp2f(-0.2f * (pair % (kHead / 2))); }

__global__ void rotate(half2* rows) {
  for (int pair = threadIdx.x; pair < kWidth / 2; pair += blockDim.x) {
    float sine, cosine;
    sincosf(angle(blockIdx.x, pair), &sine, &cosine);
    half2& both = rows[blockIdx.x * kWidth / 2 + pair];
    const float2 old = __half22float2(both);
    both = __floats2half2_rn(old.x * cosine - old.y * sine, old.x * sine + old.y * cosine);
  }
}

int main() {
  Random random;
  const auto in = random.reals<half>(kTokens * kWidth, -2, 2), gains = random.reals<half>(kWidth, 0.5f, 1.5f);
  DeviceArray<half> device_in(in), device_gains(gains), out(in.size());

  rms_norm<<<kTokens / 4, dim3(32, 4)>>>(device_in.as<half2>(), device_gains.as<half2>(), out.as<half2>());
  std::vector<double> squares(kTokens);
  for (std::size_t i = 0; i < in.size(); ++i) squares[i / kWidth] += as_double(in[i]) * as_double(in[i]);
  check(
      "rms_norm", out,
      [&](int i) {
        return as_double(in[i]) * as_double(gains[i % kWidth]) / std::sqrt(squares[i / kWidth] / kWidth);
      },
      5e-3);

  const std::vector<half> normal = out.to_host();
  rotate<<<kTokens, 256>>>(out.as<half2>());
  check(
      "rotate", out,
      [&](int i) {
        const double turn = angle(i / kWidth, i % kWidth / 2), other = as_double(normal[i ^ 1]);
        return as_double(normal[i]) * std::cos(turn) + (i % 2 ? other : -other) * std::sin(turn);
      },
      5e-3);
}
