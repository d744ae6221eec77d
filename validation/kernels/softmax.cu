// Softmax over rows of 1,024 logits, each held in the registers of one warp.
// Family: inference
#include "harness.cuh"

constexpr int kColumns = 1024, kEach = kColumns / 32;

__global__ void softmax(const float* logits, float* out) {
  const int first = (blockIdx.x * blockDim.y + threadIdx.y) * kColumns + threadIdx.x;
  float values[kEach], largest = -INFINITY, sum = 0;
  for (int i = 0; i < kEach; ++i) largest = fmaxf(largest, values[i] = logits[first + 32 * i]);
  for (int offset = 16; offset > 0; offset /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(kFullWarp, largest, offset));
  }
  for (float& value : values) sum += value = expf(value - largest);
  const float scale = 1 / warp_sum(sum);
  for (int i = 0; i < kEach; ++i) out[first + 32 * i] = values[i] * scale;
}

int main() {
  const int rows = 5120;
  const auto logits = Random().reals(rows * kColumns, -4, 4);
  DeviceArray<float> device_logits(logits), out(logits.size());

  softmax<<<rows / 4, dim3(32, 4)>>>(device_logits, out);
  double sum = 0;
  const auto expected = [&](int i) {
    if (i % kColumns == 0) {
      sum = 0;
      for (int j = 0; j < kColumns; ++j) sum += std::exp(logits[i + j]);
    }
    return std::exp(logits[i]) / sum;
  };
  check("softmax", out, expected, 1e-7);
}
