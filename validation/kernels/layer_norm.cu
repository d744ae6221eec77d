// Layer normalisation of BF16 rows, a block for each, with two reductions through cooperative groups.
// Family: inference
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>

#include "harness.cuh"

namespace cg = cooperative_groups;

constexpr int kThreads = 256, kEach = 16, kWidth = kThreads * kEach;
constexpr float kEpsilon = 1e-5f;

struct alignas(16) Slice {
  nv_bfloat162 pairs[kEach / 2];
};

__device__ float row_mean(float value, float* warp_sums) {
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  value = cg::reduce(warp, value, cg::plus<float>());
  if (warp.thread_rank() == 0) warp_sums[warp.meta_group_rank()] = value;
  block.sync();
  float sum = 0;
  for (int i = 0; i < kThreads / 32; ++i) sum += warp_sums[i];
  return sum / kWidth;
}

__global__ void layer_norm(const Slice* in, const Slice* gains, Slice* out) {
  __shared__ float warp_sums[2][kThreads / 32];
  Slice slice = in[blockIdx.x * kThreads + threadIdx.x];
  float2 values[kEach / 2];
  float sum = 0, squares = 0;
  for (int i = 0; i < kEach / 2; ++i) {
    values[i] = __bfloat1622float2(slice.pairs[i]);
    sum += values[i].x + values[i].y;
  }
  const float mean = row_mean(sum, warp_sums[0]);
  for (float2& value : values) {
    value = {value.x - mean, value.y - mean};
    squares += value.x * value.x + value.y * value.y;
  }
  const float scale = rsqrtf(row_mean(squares, warp_sums[1]) + kEpsilon);
  const Slice gain = gains[threadIdx.x];
  for (int i = 0; i < kEach / 2; ++i) {
    slice.pairs[i] = __floats2bfloat162_rn(values[i].x * scale, values[i].y * scale) * gain.pairs[i];
  }
  out[blockIdx.x * kThreads + threadIdx.x] = slice;
}

int main() {
  const int rows = 2560;
  Random random;
  const auto in = random.reals<nv_bfloat16>(rows * kWidth, -1, 3);
  const auto gains = random.reals<nv_bfloat16>(kWidth, 0.5f, 1.5f);
  DeviceArray<nv_bfloat16> device_in(in), device_gains(gains), out(in.size());

  layer_norm<<<rows, kThreads>>>(device_in.as<Slice>(), device_gains.as<Slice>(), out.as<Slice>());
  double mean = 0, scale = 0;
  const auto expected = [&](int i) {
    if (i % kWidth == 0) {
      double sum = 0, squares = 0;
      for (int j = i; j < i + kWidth; ++j) {
        sum += float(in[j]);
        squares += float(in[j]) * float(in[j]);
      }
      mean = sum / kWidth;
      scale = 1 / std::sqrt(squares / kWidth - mean * mean + kEpsilon);
    }
    return (float(in[i]) - mean) * scale * float(gains[i % kWidth]);
  };
  check("layer_norm", out, expected, 1e-2);
}
